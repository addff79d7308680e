// A search asks about a few lines of a document, in order. Each finder has a reader of its own,
// which skips ahead to the line and reads the statements that touch it. A statement may span lines,
// so hits on later lines are kept until those lines are asked for.
#include "index/query/lexed_document.h"

#include "index/lex/ir_syntax.h"
#include "index/lex/lit/checks.h"
#include "index/xref/symbols.h"

#include <algorithm>

namespace irscan {

void StatementFinder::find_in_check(std::string_view pattern,
                                    std::vector<std::string_view>& hits) const {
  IrReader reader(pattern, IrDialect::check);
  while (const IrStatement* statement = reader.next())
    if (is_plausible_ir(*statement))
      find_in(*statement, hits);
}

Region LexedDocument::region_of(std::string_view line, std::string_view hit) {
  // A hit that starts with the blanks before a comment belongs to the comment.
  const size_t blanks = hit.find_first_not_of(" \t");
  return regions_.region_at(span_of(line),
                            span_of(hit).begin + (blanks == std::string_view::npos ? 0 : blanks));
}

bool LexedDocument::is_definition(std::string_view hit) {
  if (!definitions_)
    definitions_ = find_definitions(regions_);
  const auto name = std::ranges::upper_bound(*definitions_, span_of(hit).begin, {}, &Span::end);
  return name != definitions_->end() && name->contains(span_of(hit));
}

LexedDocument::Cursor& LexedDocument::cursor_of(const StatementFinder& finder) {
  const auto cursor = std::ranges::find(cursors_, &finder, &Cursor::finder);
  return cursor != cursors_.end() ? *cursor : cursors_.emplace_back(Cursor{&finder});
}

void LexedDocument::find_in_code(const StatementFinder& finder, std::string_view line,
                                 std::vector<std::string_view>& hits) {
  const Span wanted = span_of(line);
  const auto& modules = regions_.ir_modules();
  const auto module = std::ranges::upper_bound(modules, wanted.begin, {}, &Span::end);
  if (module == modules.end() || !module->contains(wanted.begin))
    return;
  const std::string_view lexed = regions_.ir_text();
  Cursor& cursor = cursor_of(finder);
  if (cursor.module != &*module)
    cursor = {&finder, &*module, IrReader(module->in(lexed))};

  std::vector<std::string_view>& waiting = cursor.waiting;
  if (cursor.read_to <= wanted.begin) {
    waiting.clear();
    cursor.first_waiting = 0;
    cursor.reader->skip_towards(wanted.begin - module->begin);
  }
  while (cursor.read_to < wanted.end) {
    const IrStatement* statement = cursor.reader->next();
    cursor.read_to = statement ? Span::of(statement->tokens.back().text, lexed).end : SIZE_MAX;
    if (statement && cursor.read_to > wanted.begin)
      finder.find_in(*statement, waiting);
  }
  for (size_t& i = cursor.first_waiting; i < waiting.size(); ++i) {
    const Span hit = Span::of(waiting[i], lexed);
    if (hit.begin >= wanted.end)
      break;
    if (wanted.contains(hit))
      hits.push_back(hit.in(regions_.text()));
  }
}

void LexedDocument::find_in_check(const StatementFinder& finder, std::string_view line,
                                  std::vector<std::string_view>& hits) {
  if (const auto check = regions_.check_on(span_of(line)))
    finder.find_in_check(check->pattern, hits);
}

void LexedDocument::find_in_machine_code(const StatementFinder& finder, std::string_view line,
                                         std::vector<std::string_view>& hits) {
  const Span wanted = span_of(line);
  const MachineCode& code = regions_.machine_code();
  const MachineFunction* function = code.function_at(wanted.begin);
  if (!function || !function->body.contains(wanted.begin))
    return;
  const size_t known = hits.size();
  for (const auto& instruction : machine_line_.read(wanted.in(code.text()), IrDialect::code))
    finder.find_in(instruction, hits);
  for (std::string_view& hit : std::span(hits).subspan(known))
    hit = Span::of(hit, code.text()).in(regions_.text());
}

void LexedDocument::find_in_machine_check(const StatementFinder& finder, std::string_view line,
                                          std::vector<std::string_view>& hits) {
  if (const auto check = regions_.check_on(span_of(line)))
    for (const auto& instruction : machine_line_.read(check->pattern, IrDialect::check))
      finder.find_in(instruction, hits);
}

} // namespace irscan
