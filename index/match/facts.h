// The facts that a scan records about a module, and those that a pattern needs of one.
//
// A fact is a hash of a statement such as "a zext has an icmp eq for its first operand". A module
// that lacks a fact which a pattern needs cannot match, and is not parsed; a collision only makes
// one more candidate.
//
// Facts speak of a value by its shape: for an instruction its opcode with its predicate or
// intrinsic, and for anything else one of a few kinds. The scan gives each value one shape, so that
// an operand costs it one fact. A looser pattern, such as `icmp` or `const`, asks for any of
// several.
#pragma once

#include "index/store/segment.h"

#include <llvm/ADT/APInt.h>

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

namespace irscan {

struct Pattern;

using Fact = uint32_t;

/// One of the kinds below, or for an instruction a hash of 26 bits.
using ValueShape = uint32_t;

namespace value_shape {
enum : ValueShape {
  none, ///< blocks, metadata and inline assembly
  argument,
  zero, ///< the first of the constants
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

  is_instruction = 1 << 25,
  may_swap = 1 << 24, ///< set for an instruction whose first two operands may change places
};
} // namespace value_shape

/// For an opcode that is neither a comparison nor a call.
ValueShape opcode_shape(std::string_view opcode);
/// A predicate and its swapped twin have the same shape.
ValueShape comparison_shape(std::string_view opcode, std::string_view predicate);
/// For a `call`, `invoke` or `callbr`; `intrinsic` is empty if it calls none.
ValueShape call_shape(std::string_view intrinsic);

inline ValueShape integer_shape(const llvm::APInt& value) {
  return value.isZero()       ? value_shape::zero
         : value.isOne()      ? value_shape::one
         : value.isAllOnes()  ? value_shape::all_ones
         : value.isPowerOf2() ? value_shape::power_of_two
         : value.isMask()     ? value_shape::low_mask
                              : value_shape::other_integer;
}

enum class FactKind : uint8_t { unread, occurs, has_type, has_flag, uses_global, has_operand };

constexpr Fact make_fact(FactKind kind, ValueShape subject, uint32_t object,
                         uint32_t position = 0) {
  const uint64_t key =
      (uint64_t{object} << 32 | subject << 6 | (uint32_t(kind) + position)) * 0x9e3779b97f4a7c15;
  return (key ^ key >> 32) * 0xd6e8feb86659fd93 >> (64 - fact_bits);
}

/// Stands for all facts, where the scan could not look at a module's instructions.
constexpr Fact unread_fact = make_fact(FactKind::unread, value_shape::none, 1);

/// Those of a module that has a stored table, which any pattern is matched against. They differ if
/// the table does, so that the index notices when another LLVM reads the module otherwise.
std::vector<Fact> facts_for_table(std::string_view table);

Fact global_fact(std::string_view name);

/// Operands that may change places share a position, and so do all those far down a list.
inline Fact operand_fact(ValueShape user, size_t position, ValueShape operand) {
  const bool shares_first = position == 1 && (user & value_shape::may_swap) != 0;
  return make_fact(FactKind::has_operand, user, operand,
                   shares_first ? 0 : std::min<size_t>(position, 7));
}

/// A condition on the facts of a file. The default one always holds.
struct FactQuery {
  bool needs_all = true; ///< of `facts` and `parts`; else any one of them will do
  std::vector<Fact> facts;
  std::vector<FactQuery> parts;
};

/// Holds for every module in which the pattern matches, in whichever order.
FactQuery facts_needed(const Pattern& pattern);

} // namespace irscan
