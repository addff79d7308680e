#include "index/lex/language.h"

#include "index/lex/characters.h"
#include "support/paths.h"

#include <algorithm>

namespace irscan {

Language language_of(std::string_view path, bool is_bitcode) {
  constexpr std::string_view c_suffixes[] = {".c",     ".h",   ".cpp", ".cc",   ".cxx",  ".hpp",
                                             ".hh",    ".hxx", ".inc", ".def",  ".cppm", ".cl",
                                             ".clcpp", ".cu",  ".hip", ".hlsl", ".m",    ".mm"};
  if (is_bitcode)
    return Language::bc;
  const std::string suffix = ascii::lowered(suffix_of(path));
  if (suffix == ".ll" || path == "-")
    return Language::ll;
  if (suffix == ".mir")
    return Language::mir;
  return std::ranges::find(c_suffixes, suffix) != std::end(c_suffixes) ? Language::c
                                                                       : Language::text;
}

std::vector<Span> find_ir_modules(std::string_view text, Language language) {
  if (language == Language::ll || language == Language::bc)
    return {{0, text.size()}};
  return {};
}

} // namespace irscan
