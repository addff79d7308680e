#include "index/lex/language.h"

#include "index/lex/dumps.h"
#include "index/lex/lit/parts.h"
#include "index/lex/machine_functions.h"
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

/// Whether its YAML starts with the block of IR, or with a function's name.
static bool starts_as_mir(std::string_view text) {
  for (text.remove_prefix(byte_order_mark_size(text)); !text.empty();) {
    std::string_view line = trim(take_until(text, '\n'));
    if (consume(line, "---"))
      line = trim_start(line);
    if (!line.empty() && !line.starts_with('#'))
      return line.starts_with('|') || line.starts_with("name:");
  }
  return false;
}

/// It is IR, unless it comes from something like `llc -stop-after=isel -o -` or `llc -debug`.
static Language language_of_standard_input(std::string_view text) {
  if (starts_as_ir(text) || first_banner_of_log(text, NamedAs::module))
    return Language::ll;
  if (starts_as_mir(text) || is_pasted_machine_code(text))
    return Language::mir;
  const size_t dump = find_text(text, machine_dump_opening);
  return dump != text.npos && line_start(text, dump) == dump ? Language::text : Language::ll;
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
  if (path == "-")
    return language_of_standard_input(text);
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
