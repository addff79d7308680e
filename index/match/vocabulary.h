// The words of patterns: which flags and predicates each opcode takes, and what literals mean.
#pragma once

#include "index/match/pattern.h"

#include <llvm/ADT/APInt.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

namespace flag {
enum : uint32_t {
  nuw = 1 << 0,
  nsw = 1 << 1,
  exact = 1 << 2,
  disjoint = 1 << 3,
  nneg = 1 << 4,
  samesign = 1 << 5,
  inbounds = 1 << 6,
  nusw = 1 << 7,
  reassoc = 1 << 8,
  nnan = 1 << 9,
  ninf = 1 << 10,
  nsz = 1 << 11,
  arcp = 1 << 12,
  contract = 1 << 13,
  afn = 1 << 14,
  is_volatile = 1 << 15,
  atomic = 1 << 16,
  weak = 1 << 17,
  fast = reassoc | nnan | ninf | nsz | arcp | contract | afn,
};
} // namespace flag

/// What patterns know of an opcode.
struct OpcodeTraits {
  std::optional<size_t> operand_count; ///< if all its instructions agree
  uint32_t possible_flags = 0;
  bool is_commutative = false;
  bool takes_floats = false; ///< all its operands are floating-point
};
OpcodeTraits traits_of(std::string_view opcode);

inline bool is_comparison(std::string_view opcode) { return opcode == "icmp" || opcode == "fcmp"; }

inline bool is_call(std::string_view opcode) {
  return opcode == "call" || opcode == "invoke" || opcode == "callbr";
}

/// The opcodes or intrinsics that a word such as "binop" stands for; none if it names no family.
std::vector<std::string_view> members_of_family(std::string_view word);
std::vector<std::string_view> family_names();

/// Whether its first two arguments may change places.
bool is_commutative_intrinsic(std::string_view name);

/// The predicates of a comparison, or the operations of `atomicrmw`, in the order in which LLVM's C
/// interface numbers them. Other opcodes have none.
std::span<const std::string_view> variants_of(std::string_view opcode);

/// The predicate that holds with the operands the other way round: "ugt" for "ult".
std::string swapped_predicate(std::string_view predicate);

/// Only finds those that instructions with this opcode can have.
std::optional<Modifier> find_modifier(std::string_view opcode, std::string_view word);

/// The flags as a pattern writes them, each after a blank.
std::string spell_flags(uint32_t flags);

/// The value of an integer literal, as a signed number just wide enough.
llvm::APInt integer_value(std::string_view literal);

/// "0" and "7" for "0..7". The second is empty if `literal` is no range.
std::pair<std::string_view, std::string_view> range_ends(std::string_view literal);

/// Whether `value`, read as signed or as unsigned, lies in a range such as "0..7".
bool lies_in_range(const llvm::APInt& value, std::string_view range);

/// Whether an integer type of this width can hold the value, as signed or as unsigned.
bool fits(const llvm::APInt& value, unsigned width);

} // namespace irscan
