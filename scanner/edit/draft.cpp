#include "scanner/edit/draft.h"

#include "support/text.h"

#include <algorithm>

namespace irscan::edit {
namespace {

Statement statement_from(const IrStatement& read) {
  return {.text = text_of(read.tokens),
          .defined = read.defined() != nullptr ? *read.defined() : IrToken(),
          .opcode = read.opcode,
          .opcode_place = uint8_t(read.opcode_place),
          .kind = read.kind};
}

/// A blank line parts statements of different sorts.
int sort_of(const Statement& statement) {
  if (statement.kind == Kind::entity)
    return statement.text[0];
  return int(statement.kind);
}

/// One that is left in a statement of several lines might be taken for a CHECK or RUN line.
void append_without_comments(std::string& out, std::string_view text) {
  size_t copied = 0;
  IrLexer lexer(contains_text(text, "\n") ? text : "");
  for (std::string_view comment; !(comment = lexer.next_comment()).empty();) {
    const Span span = Span::of(comment, text);
    out.append(Span{copied, span.begin}.in(text)).append(count_newlines(comment), '\n') += ' ';
    copied = span.end;
  }
  out.append(text.substr(copied));
}

} // namespace

Name name_in(const IrToken& token) {
  switch (token.kind) {
  case Token::label:
    return {'%', token.written_name()};
  case Token::local:
  case Token::global:
  case Token::metadata:
  case Token::attribute_group:
  case Token::comdat:
  case Token::summary:
    return {token.text[0], token.written_name()};
  default:
    return {};
  }
}

bool is_numbered(const IrToken& token) {
  const llvm::StringRef name = name_in(token).second;
  return !name.empty() && !llvm::StringRef(token.text).contains('"') &&
         std::ranges::all_of(name, ascii::is_digit);
}

Statement Statement::of(std::string text) {
  auto owner = std::make_shared<const std::string>(std::move(text));
  IrReader reader(*owner);
  const IrStatement* read = reader.next();
  Statement statement = read != nullptr ? statement_from(*read) : Statement();
  statement.text = *owner;
  statement.owner = std::move(owner);
  return statement;
}

Lexed::Lexed(const Statement& statement)
    : tokens(lex_code(statement.text)),
      read{statement.kind, tokens, statement.opcode, statement.opcode_place},
      text_(statement.text) {}

Draft::Draft(std::string_view text) {
  IrReader reader(text);
  while (const IrStatement* read = reader.next()) {
    // The reader takes the `gv:` of a summary's `^1 = gv: (...)` for a label.
    if (!statements.empty() && statements.back().defined.kind == Token::summary &&
        (read->kind == Kind::label || (read->kind == Kind::other && !read->tokens[0].starts_line)))
      statements.back().text = {statements.back().text.begin(), read->tokens.back().text.end()};
    else
      statements.push_back(statement_from(*read));
  }
}

size_t Draft::end_of(size_t place) const {
  if (statements[place++].kind != Kind::define)
    return place;
  while (place < size() && statements[place].kind != Kind::define)
    if (statements[place++].kind == Kind::function_end)
      break;
  return place;
}

std::vector<size_t> Draft::top_level() const {
  std::vector<size_t> places;
  for (size_t place = 0; place < size(); place = end_of(place))
    places.push_back(place);
  return places;
}

std::vector<size_t> Draft::functions() const {
  std::vector<size_t> places;
  for (size_t place = 0; place < size(); ++place)
    if (statements[place].kind == Kind::define && statements[place].defined)
      places.push_back(place);
  return places;
}

size_t Draft::top_of(size_t place) const {
  for (size_t top = place + 1; top-- > 0;) {
    if (statements[top].kind == Kind::define)
      return top;
    if (statements[top].kind == Kind::function_end && top < place)
      break;
  }
  return place;
}

llvm::DenseMap<Name, size_t> Draft::definitions() const {
  llvm::DenseMap<Name, size_t> places;
  for (const size_t place : top_level())
    if (statements[place].defined)
      places.try_emplace(statements[place].name(), place);
  return places;
}

std::optional<size_t> Draft::focus() const {
  const auto found = std::ranges::find_if(statements, &Statement::is_focus);
  return found == statements.end() ? std::nullopt : std::optional(found - statements.begin());
}

void Draft::collect_garbage() {
  llvm::DenseMap<Name, size_t> unreached;
  std::vector<size_t> reached;
  for (const size_t place : top_level())
    if (!statements[place].is_disposable)
      reached.push_back(place);
    else if (statements[place].defined)
      unreached.try_emplace(statements[place].name(), place);
  std::vector<bool> is_kept(size());
  while (!reached.empty()) {
    const size_t top = reached.back();
    reached.pop_back();
    for (size_t place = top, end = end_of(top); place < end; ++place) {
      is_kept[place] = true;
      if (!unreached.empty())
        for_each_name(statements[place], [&](const Name& name) {
          if (const auto found = unreached.find(name); found != unreached.end()) {
            reached.push_back(found->second);
            unreached.erase(found);
          }
        });
    }
  }
  std::erase_if(statements,
                [&](const Statement& one) { return !is_kept[&one - statements.data()]; });
}

PrintedDraft Draft::print() const {
  PrintedDraft printed;
  std::string& text = printed.text;
  bool in_body = false;
  for (const Statement& statement : statements) {
    const Statement* before = text.empty() ? nullptr : &statement - 1;
    if (before != nullptr &&
        (in_body ? statement.kind == Kind::label && before->kind != Kind::define
                 : sort_of(*before) != sort_of(statement)))
      text += '\n';
    if (in_body && statement.kind != Kind::label && statement.kind != Kind::function_end)
      text += statement.kind == Kind::debug_record ? "    " : "  ";
    if (statement.is_focus) {
      printed.first_focus_line = count_newlines(text) + 1;
      printed.last_focus_line = printed.first_focus_line + count_newlines(statement.text);
    }
    append_without_comments(text, statement.text);
    text += '\n';
    in_body = statement.kind == Kind::define || (in_body && statement.kind != Kind::function_end);
  }
  return printed;
}

} // namespace irscan::edit
