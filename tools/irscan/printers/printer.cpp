#include "tools/irscan/printers/formats.h"

#include "support/error.h"

namespace irscan {

constexpr uint32_t tree_lines_per_file = 10;

PrintFlags::PrintFlags(CommandLine& line) {
  line.choice("--format", format, {"grep", "listing", "tree", "json", "vimgrep"},
              "How to print hits; by default grep in a pipe, and with headings on a terminal");
  line.flag("-l,--files-with-matches", files_only, "Print only the paths of the files that match");
  line.flag("-c,--count", count_only, "Print only how many lines match in each file");
  line.number("-A,--after-context", after_, 0, not_given - 1, "Show N lines after each hit");
  line.number("-B,--before-context", before_, 0, not_given - 1, "Show N lines before each hit");
  line.number("-C,--context", around_, 0, not_given - 1, "Show N lines around each hit");
  line.number("--max-per-file", max_per_file_, 1, not_given - 1,
              "Show at most N matching lines of each file (10 in a tree)");
}

uint64_t PrintFlags::lines_per_file() const {
  if (files_only || count_only)
    return 0;
  if (max_per_file_ != not_given)
    return max_per_file_;
  return format == "tree" ? tree_lines_per_file : UINT64_MAX;
}

uint32_t PrintFlags::before() const { return before_ != not_given ? before_ : around_; }
uint32_t PrintFlags::after() const { return after_ != not_given ? after_ : around_; }

std::unique_ptr<Printer> make_printer(const PrintFlags& flags, const PrintSetting& setting) {
  const bool has_context = flags.before() > 0 || flags.after() > 0;
  if ((flags.files_only || flags.count_only) && flags.format == "json")
    throw Error("-l and -c print plain lines, so they do not go with --format=json");
  if (flags.files_only || flags.count_only)
    return make_files_printer(setting, !flags.files_only);
  if (flags.format == "listing")
    return make_listing_printer(setting);
  if (flags.format == "tree")
    return make_tree_printer(setting);
  if (flags.format == "json")
    return make_json_printer(setting);
  if (flags.format == "vimgrep")
    return make_vimgrep_printer(setting);
  if (flags.format.empty() && setting.output.is_terminal())
    return make_headings_printer(setting, has_context);
  return make_grep_printer(setting, has_context);
}

std::string format_details(const HitLine& line, std::string_view margin, const Palette& palette) {
  std::string text;
  const auto add = [&](const std::string& detail) {
    text += fmt::format("{}    {}\n", margin, styled(detail, palette.faint, palette));
  };
  for (const RelatedLine& related : line.related)
    add(fmt::format("{}-{}", related.number, related.text));
  std::string bindings;
  for (const Binding& binding : line.bindings)
    bindings += (bindings.empty() ? "" : ", ") + binding.name + " = " + binding.value;
  if (!bindings.empty())
    add(bindings);
  return text;
}

std::string styled(std::string_view text, std::string_view style, const Palette& palette) {
  return std::string(style).append(printable(text)).append(palette.reset);
}

std::string highlight(std::string_view text, const std::vector<Span>& spans,
                      const Palette& palette) {
  if (palette.hit.empty())
    return printable(text);
  std::string result;
  size_t done = 0;
  for (const Span span : spans) {
    if (span.size() == 0)
      continue;
    result += printable(text.substr(done, span.begin - done));
    result += styled(span.in(text), palette.hit, palette);
    done = span.end;
  }
  return result + printable(text.substr(done));
}

} // namespace irscan
