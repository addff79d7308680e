#include "index/lex/lit/parts.h"

#include "support/text.h"

namespace irscan {
namespace {

/// The name on a line such as ";--- a.ll" or "//--- a.c"; empty for any other line.
std::string_view part_name(std::string_view line) {
  if (!consume(line, "//") && !line.empty())
    line.remove_prefix(1);
  return consume(line, "--- ") ? trim(line) : std::string_view();
}

bool is_comment_or_blank(std::string_view line) {
  line = trim_start(line);
  return line.empty() || line.starts_with('#');
}

} // namespace

std::vector<SplitPart> find_split_parts(std::string_view text) {
  std::vector<SplitPart> parts;
  for (std::string_view rest = text; !rest.empty();) {
    const size_t left = rest.size();
    const std::string_view name = part_name(take_until(rest, '\n'));
    if (name.empty())
      continue;
    if (!parts.empty())
      parts.back().text.remove_suffix(left);
    parts.push_back({name, rest});
  }
  return parts;
}

std::optional<std::string_view> find_ir_in_mir(std::string_view text) {
  // Only comments may come before `--- |`, and the block is the indented lines after it.
  std::string_view rest = text.substr(byte_order_mark_size(text));
  for (bool found = false; !found;) {
    std::string_view header = take_until(rest, '\n');
    if (consume(header, "---"))
      header = trim_start(header);
    found = header.starts_with('|');
    if (rest.empty() || (!found && !is_comment_or_blank(header)))
      return std::nullopt;
  }
  std::string_view block = rest;
  while (!rest.empty() && is_white_space(rest.front()))
    take_until(rest, '\n');
  block.remove_suffix(rest.size());
  // A comment that is indented less than the block ends it too.
  for (std::string_view last; !block.empty(); block.remove_suffix(last.size() + 1)) {
    last = line_around(block, block.size() - 1);
    if (!block.ends_with('\n') || !is_comment_or_blank(last))
      break;
  }
  return block;
}

} // namespace irscan
