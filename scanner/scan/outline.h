// A module's text as a list of statements, in which to look up what a diagnostic refers to. It goes
// by irscan's own lexer, so it serves any LLVM and text that does not parse.
#pragma once

#include "index/lex/ir_syntax.h"

#include <llvm/ADT/StringMap.h>

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace irscan {

/// Without comments.
std::vector<IrToken> lex_code(std::string_view text);

bool is_terminator(const Opcode& opcode);

class Outline {
public:
  struct Statement {
    std::string_view text;
    IrToken name; ///< what it defines; of kind `end` if nothing
    const Opcode* opcode = nullptr;
    IrStatement::Kind kind = IrStatement::Kind::other;
    uint32_t function = 0; ///< the place of the last `define` up to here
    uint32_t block = 0; ///< the place of its block's label, or else of that block's first statement

    bool is_terminator() const;
  };

  explicit Outline(std::string_view text);

  const Statement& operator[](size_t place) const { return statements_[place]; }

  // These give null if there is none.

  /// The last that starts at or before `position`, which points into the text.
  const Statement* statement_at(const char* position) const;
  const Statement* statement_before(const Statement& statement) const;
  /// The definition of a function such as "@f", or of metadata such as "!7".
  const Statement* definition_of(std::string_view name) const;

  /// What follows the `define` of the function around `statement`, up to its closing brace.
  std::span<const Statement> body_around(const Statement& statement) const;

private:
  std::vector<Statement> statements_;
  llvm::StringMap<size_t> definitions_;
};

} // namespace irscan
