// The instructions of LLVM IR, by the names that they are written with.
#pragma once

#include <span>
#include <string_view>

namespace irscan {

struct Opcode {
  /// How its operands are written.
  enum class Form {
    typed, ///< each after its type, and a type may stand alone
    bare,  ///< those after the first may come without a type: `add i32 %a, %b`
    call,
    phi,
  };

  std::string_view name;
  Form form;
};

/// In the order of their names.
std::span<const Opcode> opcodes();

/// Null when `word` is no opcode.
const Opcode* find_opcode(std::string_view word);

} // namespace irscan
