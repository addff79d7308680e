// A function's instructions as plain data. Patterns are matched against this and never against
// LLVM's own objects, so one matcher serves every engine, every version of LLVM, and the tables
// that the index stores.
#pragma once

#include "support/codec.h"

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

/// Two operands are the same value if these are equal. A function's own values count from 0: its
/// instructions, then its arguments, then its blocks. Any other value has the bit `shared_value`.
using ValueId = uint32_t;
constexpr ValueId shared_value = 1U << 31;

/// One table serves the functions of a module in turn.
struct InstructionTable {
  struct Value {
    ValueKind kind = ValueKind::other;
    bool is_all_zeros = false;
    uint32_t type = 0;   ///< a place in `types`
    uint32_t detail = 0; ///< by kind, a place in `integers`, `floats` or `global_names`
    /// It is an `other_constant` that would be a splat but for its `poison` lanes. Then `detail` is
    /// the ValueId of what the other lanes hold.
    bool has_poison_lanes = false;

    IRSCAN_FIELDS(kind, is_all_zeros, type, detail, has_poison_lanes)
  };

  /// All that an instruction is, but for its operands. A large module has few different ones.
  struct Operation {
    std::string_view opcode;
    std::string_view variant;   ///< the predicate of a comparison, or the operation of atomicrmw
    uint32_t flags = 0;         ///< see index/match/vocabulary.h
    std::string_view callee;    ///< the function or alias that it calls, if that has a name
    std::string_view intrinsic; ///< the callee's name without its suffix, if it is an intrinsic
    uint32_t type = 0;          ///< a place in `types`
    uint32_t operand_count = 0;
    uint32_t source_type = 0; ///< of a `getelementptr`

    IRSCAN_FIELDS(opcode, variant, flags, callee, intrinsic, type, operand_count, source_type)
  };

  // These only grow from one function to the next.
  std::vector<Operation> operations;
  std::vector<Value> shared_values;
  std::vector<llvm::APInt> integers;
  std::vector<llvm::APFloat> floats;
  std::vector<std::string_view> global_names;
  std::vector<std::string> types; ///< as LLVM prints them

  // These are the function's own.
  std::vector<uint32_t> instructions;   ///< places in `operations`
  std::vector<uint32_t> first_operands; ///< for each of those, a place in `operands`
  /// In the order in which IR writes them. That takes in the mask of `shufflevector` and the
  /// indices of `extractvalue`, and leaves out a call's callee and bundles and a phi's blocks.
  std::vector<ValueId> operands;
  /// The function's own values that are used as a callee or in a bundle, once for each such use.
  std::vector<ValueId> other_uses;
  std::vector<uint32_t> argument_types;
  std::vector<uint32_t> block_sizes; ///< in instructions

  /// The type of every block.
  static constexpr uint32_t label_type = 0;
  InstructionTable() : types{"label"} {}

  const Operation& operation(ValueId instruction) const {
    return operations[instructions[instruction]];
  }
  std::span<const ValueId> operands_of(ValueId instruction) const {
    return std::span(operands).subspan(first_operands[instruction],
                                       operation(instruction).operand_count);
  }
  Value value(ValueId id) const {
    if (id >= shared_value)
      return shared_values[id - shared_value];
    if (id < instructions.size())
      return {.kind = ValueKind::instruction, .type = operation(id).type};
    if (const size_t argument = id - instructions.size(); argument < argument_types.size())
      return {.kind = ValueKind::argument, .type = argument_types[argument]};
    return {.type = label_type};
  }
  const std::string& type_of(ValueId id) const { return types[value(id).type]; }
};

} // namespace irscan
