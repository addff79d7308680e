// A module's text as a list of statements that can be edited. It goes by irscan's own lexer, so it
// holds modules that LLVM rejects, and those of any release.
#pragma once

#include "scanner/scan/outline.h"
#include "support/lines.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringRef.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irscan::edit {

using Kind = IrStatement::Kind;
using Token = IrToken::Kind;

/// A sigil, and a name without its quotes. A label has the sigil '%'.
using Name = std::pair<char, llvm::StringRef>;

/// Its sigil is 0 if the token is no name.
Name name_in(const IrToken& token);

/// Whether it is such as `%7`, which LLVM numbers by itself.
bool is_numbered(const IrToken& token);

struct Statement {
  std::string_view text;
  std::shared_ptr<const std::string> owner; ///< of the text, once it has been edited
  IrToken defined;                          ///< of kind `end` if it defines nothing
  const Opcode* opcode = nullptr;
  uint8_t opcode_place = 0;
  Kind kind = Kind::other;
  bool is_disposable = false; ///< it goes, with its body, once nothing refers to it
  bool is_focus = false;      ///< the edits are made for its sake

  static Statement of(std::string text);

  Name name() const { return name_in(defined); }
  bool is(std::string_view opcode_name) const { return opcode && opcode->name == opcode_name; }
  bool is_terminator() const { return opcode != nullptr && irscan::is_terminator(*opcode); }
  /// Whether it is such as `!7 = ...`, and not `!llvm.ident = ...`.
  bool is_node() const { return defined.kind == Token::metadata && is_numbered(defined); }
};

/// A statement with its tokens, which point into its text.
class Lexed {
public:
  explicit Lexed(const Statement& statement);
  Lexed(const Lexed&) = delete;
  Lexed& operator=(const Lexed&) = delete;

  Span span_of(IrTokens part) const { return Span::of(text_of(part), text_); }
  Span span_of(const IrToken& token) const { return Span::of(token.text, text_); }
  size_t place_of(const IrToken& token) const { return &token - tokens.data(); }
  /// Of a `define` or `declare`: the place of the parenthesis before its parameters.
  size_t parameters() const { return place_of(*read.defined()) + 1; }

  std::vector<IrToken> tokens;
  IrStatement read;

private:
  std::string_view text_;
};

struct PrintedDraft {
  std::string text;
  uint32_t first_focus_line = 0; ///< 0 without a focus
  uint32_t last_focus_line = 0;
};

class Draft {
public:
  Draft() = default;
  /// `text` must outlive it and its copies. Comments between statements are dropped.
  explicit Draft(std::string_view text);

  const Statement& operator[](size_t place) const { return statements[place]; }
  size_t size() const { return statements.size(); }

  /// The place after a statement, or for a `define` after its closing brace.
  size_t end_of(size_t place) const;
  /// The places of the statements that lie in no function's body.
  std::vector<size_t> top_level() const;
  /// Those of the `define`s that have a name.
  std::vector<size_t> functions() const;
  /// The place of the `define` around a statement, or else its own.
  size_t top_of(size_t place) const;
  /// For each name at the top level, where it is first defined.
  llvm::DenseMap<Name, size_t> definitions() const;

  std::optional<size_t> focus() const;

  /// Drops the disposable statements that no other needs.
  void collect_garbage();

  PrintedDraft print() const;

  std::vector<Statement> statements;
};

/// Calls `visit` with each name in a statement, its own included.
template <class Visit>
void for_each_name(const Statement& statement, const Visit& visit) {
  IrLexer lexer(statement.text);
  while (const IrToken token = lexer.next_code())
    if (token.is("comdat")) // by itself, it means the one with the global's name
      visit(Name('$', statement.name().second));
    else if (const Name name = name_in(token); name.first != 0 && token.kind != Token::label)
      visit(name);
}

} // namespace irscan::edit
