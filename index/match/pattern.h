// The patterns of `irscan match`, and their parser. docs/match.md describes the language.
#pragma once

#include "index/lex/intrinsics.h"
#include "support/codec.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace irscan {

constexpr size_t max_pattern_size = 16384;
constexpr size_t max_pattern_depth = 64;
constexpr size_t max_pattern_terms = 1000;
constexpr size_t max_literal_size = 100;

/// A word after an opcode. It has a variant or flags.
struct Modifier {
  std::string variant;     ///< a predicate such as `eq`, or the `xchg` of `atomicrmw`
  uint32_t flags = 0;      ///< all of which must be set: `nsw` is one, and `fast` is seven
  bool is_negated = false; ///< `!nsw`: not all of `flags` are set

  IRSCAN_FIELDS(variant, flags, is_negated)
};

/// What an instruction must be, apart from its operands.
struct Operator {
  enum class Kind : uint8_t { opcode, intrinsic, function };

  Kind kind = Kind::opcode;
  std::string opcode;          ///< "call" for the other two kinds
  std::string intrinsic;       ///< the callee without its suffix; empty when it is no intrinsic
  std::string callee;          ///< for the kind `intrinsic`, the real name may go on with a suffix
  bool is_commutative = false; ///< its opcode is; a call depends on what it calls
  /// One modifier of each group must hold.
  std::vector<std::vector<Modifier>> modifiers;

  IRSCAN_FIELDS(kind, opcode, intrinsic, callee, is_commutative, modifiers)
};

struct TypePattern {
  std::string text; ///< as LLVM prints it, or else as index/match/type_wildcards.h has it
  uint32_t digest = 0;
  bool has_wildcards = false; ///< then it has no digest

  IRSCAN_FIELDS(text, digest, has_wildcards)
};

struct Pattern {
  enum class Kind : uint8_t {
    any,
    instruction,  ///< one of `operators`, with `children` for its operands
    alternatives, ///< one of `children`
    negation,     ///< anything but its one child
    global,
    argument,
    constant,
    poison,
    undef,
    integer, ///< the first of the literals, which also match a splat
    range,
    power_of_two,
    negated_power_of_two,
    low_mask,
    sign_mask,
    boolean,
    floating,
    null,
    zero_initializer,
  };

  Kind kind = Kind::any;
  std::string text; ///< a literal's digits, or a global's name
  std::vector<Operator> operators;
  std::vector<Pattern> children;
  bool more_operands = false;       ///< any number may follow `children`
  std::string name;                 ///< the `%name` that the value is bound to, if any
  std::vector<TypePattern> types;   ///< the value has one of them, unless there are none
  bool has_names = false;           ///< here or below
  bool has_one_use = false;         ///< the value must have exactly one
  bool allows_poison_lanes = false; ///< of a literal
  bool binds_type = false; ///< of the root: matches give its type as a binding of `type_binding`

  bool is_literal() const { return kind >= Kind::integer; }
  /// Then `types` may also be met by the source type of a `getelementptr`.
  bool names_getelementptr() const {
    return std::ranges::count(operators, "getelementptr", &Operator::opcode) > 0 ||
           (kind == Kind::alternatives &&
            std::ranges::any_of(children, &Pattern::names_getelementptr));
  }
  /// Whether nothing else can match it.
  bool is_instruction() const {
    return kind == Kind::instruction ||
           (kind == Kind::alternatives && std::ranges::all_of(children, &Pattern::is_instruction));
  }
  IRSCAN_FIELDS(kind, text, operators, children, more_operands, name, types, has_names, has_one_use,
                allows_poison_lanes, binds_type)
};

/// No name of a pattern is like it, as those start with `%`.
constexpr std::string_view type_binding = "type";

/// Lets each of its literals match a splat that has `poison` in some lanes.
void allow_poison_lanes(Pattern& pattern);

/// The `%names` that a match may bind, sorted, each once.
std::vector<std::string_view> names_bound_by(const Pattern& pattern);

/// What only LLVM knows. It is asked when a pattern names an intrinsic or a type.
struct LlvmKnowledge {
  std::function<IntrinsicNames()> intrinsics;
  /// Gives LLVM's reason in place of the type if it is none.
  std::function<std::variant<TypePattern, std::string>(std::string_view written)> parse_type;
};

/// The words that are neither opcodes nor intrinsics, such as "poison" and "binop".
std::vector<std::string_view> pattern_keywords();

/// Throws QueryError, as the parser of queries does.
Pattern parse_pattern(std::string_view text, const LlvmKnowledge& llvm);

} // namespace irscan
