#include "scanner/scan/outline.h"

#include "support/text.h"

#include <algorithm>

namespace irscan {

std::vector<IrToken> lex_code(std::string_view text) {
  std::vector<IrToken> tokens;
  IrLexer lexer(text);
  while (const IrToken token = lexer.next_code())
    tokens.push_back(token);
  return tokens;
}

bool is_terminator(const Opcode& opcode) {
  static constexpr std::string_view terminators[] = {
      "br",     "callbr", "catchret", "catchswitch", "cleanupret", "indirectbr",
      "invoke", "resume", "ret",      "switch",      "unreachable"};
  return is_one_of(opcode.name, terminators);
}

bool Outline::Statement::is_terminator() const {
  return opcode != nullptr && irscan::is_terminator(*opcode);
}

Outline::Outline(std::string_view text) {
  using Kind = IrStatement::Kind;
  uint32_t function = 0;
  uint32_t block = 0;
  bool starts_block = true;
  IrReader reader(text);
  while (const IrStatement* read = reader.next()) {
    const uint32_t place = statements_.size();
    const IrToken name = read->defined() != nullptr ? *read->defined() : IrToken();
    if (read->kind == Kind::define)
      function = place;
    if (starts_block || read->kind == Kind::label)
      block = place;
    if (name && (read->kind == Kind::define || name.kind == IrToken::Kind::metadata))
      definitions_[name.text[0] + name.name()] = place;
    statements_.push_back({text_of(read->tokens), name, read->opcode, read->kind, function, block});
    starts_block = read->kind == Kind::define || statements_.back().is_terminator();
  }
}

const Outline::Statement* Outline::statement_at(const char* position) const {
  const auto after = std::ranges::upper_bound(
      statements_, position, {}, [](const Statement& statement) { return statement.text.data(); });
  return after == statements_.begin() ? nullptr : &*std::prev(after);
}

const Outline::Statement* Outline::statement_before(const Statement& statement) const {
  return &statement == statements_.data() ? nullptr : &statement - 1;
}

const Outline::Statement* Outline::definition_of(std::string_view name) const {
  const auto found = definitions_.find(name);
  return found == definitions_.end() ? nullptr : &statements_[found->second];
}

std::span<const Outline::Statement> Outline::body_around(const Statement& statement) const {
  const auto rest = std::span(statements_).subspan(statement.function + 1);
  return {rest.begin(), std::ranges::find(rest, IrStatement::Kind::function_end, &Statement::kind)};
}

} // namespace irscan
