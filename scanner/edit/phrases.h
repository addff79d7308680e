// The parts of a statement that can be dropped or replaced by themselves. They are told by their
// look, with no grammar, so some edits will not parse; LLVM is asked about each anyway.
#pragma once

#include "scanner/edit/draft.h"

#include <string>
#include <string_view>
#include <vector>

namespace irscan::edit {

struct Phrase {
  enum class Role : uint8_t {
    element,    ///< of a list: a parameter, an argument, `line: 3`, `align 4` after a comma
    modifier,   ///< `nsw`, `byval(i8)`, `section "a"`, `"key"="value"`, `#0`, a list of bundles
    attachment, ///< `!dbg !4`
    type,
    value,     ///< what follows a type
    reference, ///< `!4`
  };

  Role role = Role::element;
  IrTokens tokens;
  IrTokens type; ///< of a value
};

/// They may lie within each other.
std::vector<Phrase> phrases_of(const Lexed& statement);

/// Such as "0", "null" or "zeroinitializer".
std::string zero_of(std::string_view type);

/// Whether it refers to a node by its number.
inline bool is_reference(const IrToken& token) {
  return token.kind == Token::metadata && is_numbered(token);
}

} // namespace irscan::edit
