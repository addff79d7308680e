#include "rules/lit/pieces.h"

#include "index/lit/text.h"

namespace irscan {
namespace {

/// The whole lines from `start` to `end`, of which the first is `source`'s line `line`.
ModuleSource slice(const ModuleSource& source, size_t start, size_t end, uint32_t line) {
  const std::string_view text = source.bytes().substr(start, end - start);
  if (!source.is_rewritten)
    return {.part = source.part,
            .variant = source.variant,
            .in_file = text,
            .first_line = source.file_line(line)};
  ModuleSource piece = empty_rewrite_of(source);
  piece.rewritten = text;
  for (uint32_t i = 0, count = count_newlines(text); i <= count; ++i)
    piece.file_lines.push_back(source.file_line(line + i));
  return piece;
}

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

bool starts_new_line(const ModuleSource& source) {
  return source.rewritten.empty() || source.rewritten.ends_with('\n');
}

} // namespace

std::vector<ModuleSource> split_into_parts(const ModuleSource& whole) {
  std::vector<ModuleSource> parts;
  const std::string_view text = whole.bytes();
  std::string_view name;
  size_t start = 0;
  uint32_t first_line = 0;
  const auto end_part = [&](size_t end) {
    if (!name.empty())
      parts.emplace_back(slice(whole, start, end, first_line)).part = name;
  };
  std::string_view rest = text;
  for (uint32_t line = 1; !rest.empty(); ++line) {
    const size_t offset = text.size() - rest.size();
    const std::string_view next_name = part_name(take_until(rest, '\n'));
    if (next_name.empty())
      continue;
    end_part(offset);
    name = next_name;
    start = text.size() - rest.size();
    first_line = line + 1;
  }
  end_part(text.size());
  return parts;
}

std::optional<ModuleSource> ir_of_mir(const ModuleSource& mir) {
  const std::string_view text = mir.bytes();
  std::string_view rest = text;
  rest.remove_prefix(byte_order_mark_size(text));
  uint32_t line = 1;
  for (bool found = false; !found; ++line) {
    std::string_view header = take_until(rest, '\n');
    if (consume(header, "---"))
      header = trim_start(header);
    found = header.starts_with('|');
    if (rest.empty() || (!found && !is_comment_or_blank(header)))
      return std::nullopt;
  }
  const size_t start = text.size() - rest.size();
  while (!rest.empty() && is_white_space(rest.front()))
    take_until(rest, '\n');
  // A comment that is indented less than the block ends it too.
  std::string_view block = text.substr(start, text.size() - rest.size() - start);
  for (std::string_view last; !block.empty(); block.remove_suffix(last.size() + 1)) {
    last = line_around(block, block.size() - 1);
    if (!block.ends_with('\n') || !is_comment_or_blank(last))
      break;
  }
  return slice(mir, start, start + block.size(), line);
}

ModuleSource empty_rewrite_of(const ModuleSource& origin) {
  return {.part = origin.part,
          .variant = origin.variant,
          .in_file = origin.in_file,
          .is_rewritten = true,
          .first_line = origin.first_line};
}

void append_text(ModuleSource& to, std::string_view text, uint32_t file_line) {
  if (text.empty())
    return;
  const uint32_t lines = starts_new_line(to) + count_newlines(text.substr(0, text.size() - 1));
  to.file_lines.insert(to.file_lines.end(), lines, file_line);
  to.rewritten += text;
}

void append_source(ModuleSource& to, const ModuleSource& more) {
  const std::string_view text = more.bytes();
  if (text.empty())
    return;
  const uint32_t lines = 1 + count_newlines(text.substr(0, text.size() - 1));
  for (uint32_t line = starts_new_line(to) ? 1 : 2; line <= lines; ++line)
    to.file_lines.push_back(more.file_line(line));
  to.rewritten += text;
}

} // namespace irscan
