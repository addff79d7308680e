// One function's instructions as plain data. Patterns are matched against this and never against
// LLVM's own objects, so one matcher serves every engine and every version of LLVM.
#pragma once

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/APInt.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// A splat, which is a vector with one constant in every lane, has the kind of that constant.
enum class ValueKind : uint8_t {
  other, ///< a block, metadata or inline assembly
  instruction,
  argument,
  global, ///< the first of the constants
  integer,
  floating,
  null,
  poison,
  undef,
  other_constant,
};

constexpr bool is_constant(ValueKind kind) { return kind >= ValueKind::global; }

/// A place in `InstructionTable::values`. Two operands are the same value if these are equal.
using ValueId = uint32_t;

struct InstructionTable {
  struct Value {
    ValueKind kind = ValueKind::other;
    bool is_all_zeros = false;
    uint32_t type = 0;   ///< a place in `types`
    uint32_t detail = 0; ///< by kind, a place in `integers`, `floats` or `global_names`
  };

  struct Instruction {
    std::string_view opcode;
    std::string_view variant;   ///< the predicate of a comparison, or the operation of atomicrmw
    uint32_t flags = 0;         ///< see index/match/vocabulary.h
    std::string_view callee;    ///< the function or alias that it calls, if that has a name
    std::string_view intrinsic; ///< the callee's name without its suffix, if it is an intrinsic
    uint32_t first_operand = 0; ///< a place in `operands`
    uint32_t operand_count = 0;
  };

  /// The instructions come first, so the ValueId of one is also its place in `instructions`.
  std::vector<Value> values;
  std::vector<Instruction> instructions;
  /// In the order in which IR writes them. That takes in the mask of `shufflevector` and the
  /// indices of `extractvalue`, and leaves out a call's callee and bundles and a phi's blocks.
  std::vector<ValueId> operands;

  std::vector<llvm::APInt> integers;
  std::vector<llvm::APFloat> floats;
  std::vector<std::string_view> global_names;
  std::vector<std::string> types; ///< as LLVM prints them

  std::span<const ValueId> operands_of(const Instruction& instruction) const {
    return std::span(operands).subspan(instruction.first_operand, instruction.operand_count);
  }
};

} // namespace irscan
