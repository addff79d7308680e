#include "index/lex/language.h"

#include "index/lex/dumps.h"
#include "index/lex/lit/parts.h"
#include "index/lex/printed_modules.h"
#include "support/paths.h"
#include "support/text.h"

namespace irscan {

static std::vector<Span> find_dumps(std::string_view text, std::optional<Banner> banner) {
  std::vector<Span> dumps;
  while (banner) {
    const size_t start = banner->end;
    banner = next_banner(text, start);
    const std::string_view body = Span{start, banner ? banner->start : text.size()}.in(text);
    const Dump dump = inspect_dump(body);
    const std::string_view ir = dump.kind == Dump::Kind::partial ? body : dump.ir.in(body);
    if (!ir.empty())
      dumps.push_back(Span::of(ir, text));
  }
  return dumps;
}

Language language_of(std::string_view path, bool is_bitcode) {
  if (is_bitcode)
    return Language::bc;
  if (has_any_suffix(path, {".ll", ".llir"}) || path == "-")
    return Language::ll;
  if (has_suffix(path, ".mir"))
    return Language::mir;
  const bool is_c =
      has_any_suffix(path, {".c", ".h", ".cpp", ".cc", ".cxx", ".hpp", ".hh", ".hxx", ".inc",
                            ".def", ".cppm", ".cl", ".clcpp", ".cu", ".hip", ".hlsl", ".m", ".mm"});
  return is_c ? Language::c : Language::text;
}

Language language_of_text(std::string_view path, std::string_view text) {
  const Language by_name = language_of(path, /*is_bitcode=*/false);
  // As in `llc -stop-after=isel -o - | irscan search op:COPY -`.
  if (path == "-" && (find_ir_in_mir(text) || text.starts_with("---")))
    return Language::mir;
  const bool is_ir = by_name == Language::text && !is_manual(path) && !is_program(path) &&
                     starts_as_ir(text) && !first_banner_of_log(text, NamedAs::log);
  return is_ir ? Language::ll : by_name;
}

std::vector<Span> find_ir_modules(std::string_view text, Language language) {
  if (language == Language::text || language == Language::ll)
    if (const auto first =
            first_banner_of_log(text, language == Language::ll ? NamedAs::module : NamedAs::log))
      return find_dumps(text, first);
  std::vector<Span> modules;
  if (language == Language::ll)
    for (const PrintedModule& module : find_titled_modules(text))
      modules.push_back(module.lines);
  if (!modules.empty())
    return modules;
  auto add = [&](std::string_view piece, Language written_in) {
    if (written_in == Language::ll || written_in == Language::bc)
      modules.push_back(Span::of(piece, text));
    else if (const auto block = written_in == Language::mir ? find_ir_in_mir(piece) : std::nullopt)
      modules.push_back(Span::of(*block, text));
  };
  // A line such as `;--- loops` is a mere comment unless the test is split.
  const bool is_split = language != Language::bc && contains_text(text, "split-file");
  const std::vector<SplitPart> parts = is_split ? find_split_parts(text) : std::vector<SplitPart>();
  add(parts.empty() ? text : text.substr(0, line_start(text, Span::of(parts[0].name, text).begin)),
      language);
  for (const SplitPart& part : parts) {
    const Language own = language_of(part.name, false);
    add(part.text, own == Language::text ? language : own);
  }
  return modules;
}

} // namespace irscan
