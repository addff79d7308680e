#include "index/match/vocabulary.h"

#include "support/text.h"

#include <llvm/ADT/APSInt.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace irscan {
namespace {

struct FlagWord {
  std::string_view word;
  uint32_t mask;
};

/// A word that implies others comes before them.
constexpr FlagWord flag_words[] = {
    {"inbounds", flag::inbounds | flag::nusw},
    {"nusw", flag::nusw},
    {"nuw", flag::nuw},
    {"nsw", flag::nsw},
    {"exact", flag::exact},
    {"disjoint", flag::disjoint},
    {"nneg", flag::nneg},
    {"samesign", flag::samesign},
    {"fast", flag::fast},
    {"reassoc", flag::reassoc},
    {"nnan", flag::nnan},
    {"ninf", flag::ninf},
    {"nsz", flag::nsz},
    {"arcp", flag::arcp},
    {"contract", flag::contract},
    {"afn", flag::afn},
    {"atomic", flag::atomic},
    {"weak", flag::weak},
    {"volatile", flag::is_volatile},
};

struct TraitsOfOpcodes {
  std::string_view opcodes; ///< with blanks between them
  OpcodeTraits traits;
};

constexpr std::optional<size_t> varies;

constexpr TraitsOfOpcodes opcode_traits[] = {
    {"add mul", {2, flag::nuw | flag::nsw, /*is_commutative=*/true}},
    {"sub shl", {2, flag::nuw | flag::nsw}},
    {"udiv sdiv lshr ashr", {2, flag::exact}},
    {"or", {2, flag::disjoint, /*is_commutative=*/true}},
    {"and xor", {2, 0, /*is_commutative=*/true}},
    {"urem srem extractelement", {2}},
    {"icmp", {2, flag::samesign}},
    {"fadd fmul", {2, flag::fast, /*is_commutative=*/true, /*takes_floats=*/true}},
    {"fsub fdiv frem fcmp", {2, flag::fast, /*is_commutative=*/false, /*takes_floats=*/true}},
    {"fneg", {1, flag::fast, /*is_commutative=*/false, /*takes_floats=*/true}},
    {"trunc", {1, flag::nuw | flag::nsw}},
    {"zext uitofp", {1, flag::nneg}},
    {"fptrunc fpext", {1, flag::fast}},
    {"sext fptoui fptosi sitofp ptrtoint ptrtoaddr inttoptr bitcast addrspacecast", {1}},
    {"alloca freeze resume va_arg", {1}},
    {"load", {1, flag::is_volatile | flag::atomic}},
    {"store", {2, flag::is_volatile | flag::atomic}},
    {"atomicrmw", {2, flag::is_volatile}},
    {"cmpxchg", {3, flag::is_volatile | flag::weak}},
    {"select", {3, flag::fast}},
    {"insertelement shufflevector", {3}},
    {"fence unreachable", {0}},
    {"getelementptr", {varies, flag::inbounds | flag::nusw | flag::nuw}},
    {"phi call", {varies, flag::fast}},
};

struct Family {
  std::string_view name;
  std::string_view members; ///< with blanks between them
};

constexpr Family families[] = {
    {"binop", "add sub mul udiv sdiv urem srem shl lshr ashr and or xor fadd fsub fmul fdiv frem"},
    {"cast", "trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint ptrtoaddr "
             "inttoptr bitcast addrspacecast"},
    {"cmp", "icmp fcmp"},
    {"minmax", "llvm.smax llvm.smin llvm.umax llvm.umin"},
};

// LLVM's C interface cannot be asked for these. A test holds the list to the built-in LLVM's.
constexpr std::string_view commutative_intrinsics[] = {"llvm.fma",
                                                       "llvm.fmuladd",
                                                       "llvm.maximum",
                                                       "llvm.maximumnum",
                                                       "llvm.maxnum",
                                                       "llvm.minimum",
                                                       "llvm.minimumnum",
                                                       "llvm.minnum",
                                                       "llvm.sadd.sat",
                                                       "llvm.sadd.with.overflow",
                                                       "llvm.smax",
                                                       "llvm.smin",
                                                       "llvm.smul.fix",
                                                       "llvm.smul.fix.sat",
                                                       "llvm.smul.with.overflow",
                                                       "llvm.uadd.sat",
                                                       "llvm.uadd.with.overflow",
                                                       "llvm.umax",
                                                       "llvm.umin",
                                                       "llvm.umul.fix",
                                                       "llvm.umul.fix.sat",
                                                       "llvm.umul.with.overflow"};
static_assert(std::ranges::is_sorted(commutative_intrinsics));

constexpr std::string_view integer_predicates[] = {"eq",  "ne",  "ugt", "uge", "ult",
                                                   "ule", "sgt", "sge", "slt", "sle"};
constexpr std::string_view floating_predicates[] = {"false", "oeq", "ogt", "oge", "olt", "ole",
                                                    "one",   "ord", "uno", "ueq", "ugt", "uge",
                                                    "ult",   "ule", "une", "true"};
constexpr std::string_view atomic_operations[] = {
    "xchg",     "add",      "sub",      "and",         "nand",       "or",
    "xor",      "max",      "min",      "umax",        "umin",       "fadd",
    "fsub",     "fmax",     "fmin",     "uinc_wrap",   "udec_wrap",  "usub_cond",
    "usub_sat", "fmaximum", "fminimum", "fmaximumnum", "fminimumnum"};

} // namespace

OpcodeTraits traits_of(std::string_view opcode) {
  for (const auto& [opcodes, traits] : opcode_traits)
    if (llvm::is_contained(llvm::split(opcodes, ' '), llvm::StringRef(opcode)))
      return traits;
  return {};
}

std::vector<std::string_view> members_of_family(std::string_view word) {
  std::vector<std::string_view> members;
  for (const Family& family : families)
    if (family.name == word)
      llvm::append_range(members, llvm::split(family.members, ' '));
  return members;
}

std::vector<std::string_view> family_names() {
  std::vector<std::string_view> names;
  std::ranges::transform(families, std::back_inserter(names), &Family::name);
  return names;
}

bool is_commutative_intrinsic(std::string_view name) {
  return std::ranges::binary_search(commutative_intrinsics, name);
}

std::span<const std::string_view> variants_of(std::string_view opcode) {
  if (opcode == "icmp")
    return integer_predicates;
  if (opcode == "fcmp")
    return floating_predicates;
  if (opcode == "atomicrmw")
    return atomic_operations;
  return {};
}

std::string swapped_predicate(std::string_view predicate) {
  std::string swapped(predicate);
  if (swapped.size() == 3 && (swapped[1] == 'g' || swapped[1] == 'l'))
    swapped[1] = swapped[1] == 'g' ? 'l' : 'g';
  return swapped;
}

std::optional<Modifier> find_modifier(std::string_view opcode, std::string_view word) {
  for (const auto& [flag_word, mask] : flag_words)
    if (word == flag_word && (traits_of(opcode).possible_flags & mask) != 0)
      return Modifier{.flags = mask};
  if (is_one_of(word, variants_of(opcode)))
    return Modifier{.variant = std::string(word)};
  return std::nullopt;
}

std::string spell_flags(uint32_t flags) {
  std::string words;
  for (const auto& [word, mask] : flag_words) {
    if ((flags & mask) == mask) {
      words.append(" ").append(word);
      flags &= ~mask;
    }
  }
  return words;
}

llvm::APInt integer_value(std::string_view literal) {
  llvm::StringRef digits = literal;
  const bool negative = digits.consume_front("-");
  const unsigned radix = digits.consume_front("0x") ? 16 : 10;
  llvm::APInt value(digits.size() * 4 + 1, digits, radix);
  if (negative)
    value.negate();
  return value.trunc(value.getSignificantBits());
}

std::pair<std::string_view, std::string_view> range_ends(std::string_view literal) {
  return llvm::StringRef(literal).split("..");
}

bool lies_in_range(const llvm::APInt& value, std::string_view range) {
  const auto [low, high] = range_ends(range);
  const llvm::APSInt least(integer_value(low), /*isUnsigned=*/false);
  const llvm::APSInt most(integer_value(high), /*isUnsigned=*/false);
  const auto lies_within = [&](const llvm::APSInt& read) {
    return llvm::APSInt::compareValues(least, read) <= 0 &&
           llvm::APSInt::compareValues(read, most) <= 0;
  };
  return lies_within(llvm::APSInt(value, /*isUnsigned=*/true)) ||
         lies_within(llvm::APSInt(value, /*isUnsigned=*/false));
}

bool fits(const llvm::APInt& value, unsigned width) {
  return (value.isNegative() ? value.getSignificantBits() : value.getActiveBits()) <= width;
}

} // namespace irscan
