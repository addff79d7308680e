// How statements about instructions become facts, for the scan and for patterns alike.
//
// Facts speak of a value by its shape: for an instruction its opcode with its predicate or
// intrinsic, for anything else one of a few kinds. The scan gives each value one shape, so that an
// operand costs it one fact; a looser pattern, such as `icmp` or `const`, asks for any of several.
#pragma once

#include "index/store/segment.h"
#include "scanner/match/facts.h"
#include "support/hash.h"

#include <llvm/ADT/APInt.h>
#include <llvm/IR/InstrTypes.h>

#include <algorithm>

namespace irscan {

/// An opcode in the low byte and a detail above it, or one of the values below.
using Shape = uint32_t;

namespace shape {
enum : Shape {
  none = 0, ///< blocks, metadata and inline assembly
  argument = llvm::Instruction::OtherOpsEnd,
  zero, // the first of the constants
  one,
  all_ones,
  power_of_two,
  low_mask,
  other_integer,
  floating,
  null,
  poison,
  undef,
  other_constant,
};
} // namespace shape

constexpr Shape call_shape(uint32_t intrinsic) { return llvm::Instruction::Call | intrinsic << 8; }

/// A predicate and its swapped twin have the same shape.
inline Shape comparison_shape(uint32_t opcode, llvm::CmpInst::Predicate predicate) {
  return opcode | std::min(predicate, llvm::CmpInst::getSwappedPredicate(predicate)) << 8;
}

inline Shape integer_shape(const llvm::APInt& value) {
  return value.isZero()       ? shape::zero
         : value.isOne()      ? shape::one
         : value.isAllOnes()  ? shape::all_ones
         : value.isPowerOf2() ? shape::power_of_two
         : value.isMask()     ? shape::low_mask
                              : shape::other_integer;
}

enum class FactKind : uint8_t { occurs, has_type, has_flag, uses_global, has_operand };

inline Fact make_fact(FactKind kind, Shape subject, uint32_t object, uint32_t position = 0) {
  const uint64_t key =
      (uint64_t{object} << 32 | subject << 6 | (uint32_t(kind) + position)) * 0x9e3779b97f4a7c15;
  return (key ^ key >> 32) * 0xd6e8feb86659fd93 >> (64 - fact_bits);
}

inline Fact global_fact(std::string_view name) {
  return make_fact(FactKind::uses_global, shape::none, hash_bytes(name));
}

/// Operands that may change places share a position, and so do all those far down a list.
inline Fact operand_fact(Shape user, size_t position, Shape operand) {
  const uint32_t opcode = user & 0xff;
  const bool may_swap = llvm::Instruction::isCommutative(opcode) ||
                        opcode == llvm::Instruction::FCmp || opcode == llvm::Instruction::ICmp ||
                        user > 0xff;
  return make_fact(FactKind::has_operand, user, operand,
                   position == 1 && may_swap ? 0 : std::min<size_t>(position, 7));
}

} // namespace irscan
