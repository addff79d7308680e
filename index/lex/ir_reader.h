// Groups IR tokens into statements: instructions, labels and top-level entities.
//
// IR has no terminators and may be laid out freely, so a statement ends where the next one starts.
// That is told from a few tokens, not from a grammar, which lets the reader start in mid-file and
// carry on after anything that it does not understand.
#pragma once

#include "index/lex/ir_lexer.h"
#include "index/lex/opcodes.h"

#include <span>
#include <string_view>
#include <vector>

namespace irscan {

struct IrStatement {
  enum class Kind : uint8_t {
    instruction,
    debug_record,
    label,
    define, ///< up to and with the `{` of the body
    function_end,
    declare,
    entity,     ///< `@g = `, `%T = type`, `!0 = `, `!name = `, `$c = `, `^0 = `
    attributes, ///< `attributes #0 = `
    other,
  };

  Kind kind = Kind::other;
  std::span<const IrToken> tokens; ///< without comments; valid until the reader moves on
  const Opcode* opcode = nullptr;  ///< of an instruction
  size_t opcode_place = 0;         ///< among `tokens`

  /// The name that it defines or declares, or null.
  const IrToken* defined() const;
};

class IrReader {
public:
  explicit IrReader(std::string_view text, IrDialect dialect = IrDialect::code);

  /// Null at the end. The statement is valid until the next call.
  const IrStatement* next();

  /// Passes quickly over statements that end before `offset`, though perhaps not over all of them.
  void skip_towards(size_t offset);

private:
  const IrToken& token(size_t place) {
    return place < tokens_.size() ? tokens_[place] : read_up_to(place);
  }
  const IrToken& read_up_to(size_t place);

  size_t read_head();
  size_t read_rest(size_t place);
  bool is_assignment(size_t place);
  bool starts_top_level(size_t place);
  size_t find_opcode_place(size_t place);
  bool is_constant_expression(size_t opcode_place);
  bool starts_statement(size_t place, size_t depth);
  bool opens_body(size_t brace);

  std::string_view text_;
  IrDialect dialect_;
  IrLexer lexer_;
  std::vector<IrToken> tokens_; ///< the statement's, then those read ahead
  IrStatement statement_;
  size_t searched_to_ = 0; ///< `skip_towards` has no use for the lines before this offset
};

/// Whether `line` starts a statement whatever came before it, unless it lies in a string or
/// comment.
bool is_sure_start(std::string_view line);

/// Whether `word` may stand between the opcode of a constant expression and its parenthesis.
bool is_expression_flag(std::string_view word);

} // namespace irscan
