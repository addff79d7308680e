// The patterns of `irscan match`, and their parser. docs/match.md describes the language.
#pragma once

#include "support/codec.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

constexpr size_t max_pattern_size = 16384;
constexpr size_t max_pattern_depth = 64;
constexpr size_t max_pattern_terms = 1000;
constexpr size_t max_literal_size = 100;

/// A word after an opcode: `eq`, `nsw`, or the `xchg` of `atomicrmw`.
struct Modifier {
  enum class Kind : uint8_t { predicate, atomic_operation, flags };

  Kind kind = Kind::flags;
  uint32_t value = 0; ///< LLVM's enumerator, or a mask of the flags that must all be set

  IRSCAN_FIELDS(kind, value)
};

/// What an instruction must be, apart from its operands.
struct Operator {
  enum class Kind : uint8_t { opcode, intrinsic, function };

  Kind kind = Kind::opcode;
  uint32_t opcode = 0;    ///< that of `call` for the other two kinds
  uint32_t intrinsic = 0; ///< LLVM's number for the callee; 0 when it is no intrinsic
  std::string callee;     ///< an intrinsic's name may go on with a suffix
  /// One modifier of each group must hold.
  std::vector<std::vector<Modifier>> modifiers;

  IRSCAN_FIELDS(kind, opcode, intrinsic, callee, modifiers)
};

struct TypePattern {
  std::string text; ///< as LLVM prints it
  uint32_t digest = 0;

  IRSCAN_FIELDS(text, digest)
};

struct Pattern {
  enum class Kind : uint8_t {
    any,
    instruction,  ///< one of `operators`, with `children` for its operands
    alternatives, ///< one of `children`
    integer,
    boolean,
    floating,
    global,
    argument,
    constant,
    poison,
    undef,
    null,
    zero_initializer,
  };

  Kind kind = Kind::any;
  std::string text; ///< a literal's digits, or a global's name
  std::vector<Operator> operators;
  std::vector<Pattern> children;
  bool more_operands = false;     ///< any number may follow `children`
  std::string name;               ///< the `%name` that the value is bound to, if any
  std::vector<TypePattern> types; ///< the value has one of them, unless there are none
  bool has_names = false;         ///< here or below

  IRSCAN_FIELDS(kind, text, operators, children, more_operands, name, types, has_names)
};

/// Throws QueryError, as the parser of queries does.
Pattern parse_pattern(std::string_view text);

} // namespace irscan
