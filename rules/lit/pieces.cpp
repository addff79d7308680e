#include "rules/lit/pieces.h"

#include "index/lex/lit/parts.h"
#include "support/text.h"

namespace irscan {
namespace {

/// `text` is whole lines of `source`.
ModuleSource slice(const ModuleSource& source, std::string_view text, LineCounter& lines) {
  const uint32_t line = lines.line_at(Span::of(text, source.bytes()).begin);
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

bool starts_new_line(const ModuleSource& source) {
  return source.rewritten.empty() || source.rewritten.ends_with('\n');
}

} // namespace

std::vector<ModuleSource> split_into_parts(const ModuleSource& whole) {
  std::vector<ModuleSource> parts;
  LineCounter lines(whole.bytes());
  for (const SplitPart& part : find_split_parts(whole.bytes()))
    parts.emplace_back(slice(whole, part.text, lines)).part = part.name;
  return parts;
}

std::vector<ModuleSource> split_into_chunks(const ModuleSource& whole) {
  std::vector<ModuleSource> chunks;
  const std::string_view text = whole.bytes();
  LineCounter lines(text);
  for (size_t start = 0; start < text.size();) {
    const size_t marker = find_text(text, "// -----", start);
    const size_t end = marker == text.npos ? text.size() : line_start(text, marker);
    ModuleSource& chunk = chunks.emplace_back(slice(whole, text.substr(start, end - start), lines));
    append_item(chunk.part, ", ", "chunk " + std::to_string(chunks.size()));
    start = next_line_start(text, end);
  }
  return chunks;
}

std::optional<ModuleSource> ir_of_mir(const ModuleSource& mir) {
  LineCounter lines(mir.bytes());
  const std::optional<std::string_view> block = find_ir_in_mir(mir.bytes());
  return block ? std::optional(slice(mir, *block, lines)) : std::nullopt;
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

void add_step(std::string& variant, std::string_view step) {
  if (!step.empty())
    append_item(variant, " | ", step);
}

} // namespace irscan
