// The words of patterns, and what each means to LLVM: opcodes, modifiers, types and literals.
#pragma once

#include "scanner/match/pattern.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace llvm {
class APInt;
class Instruction;
class Type;
} // namespace llvm

namespace irscan {

/// An opcode, or an intrinsic with or without its `llvm.` and its suffix.
std::optional<Operator> find_operator(std::string_view word);

/// Every word that `find_operator` knows, but for suffixes.
std::vector<std::string_view> operator_names();

/// A call of the function `name`.
Operator call_of(std::string name);

/// How many operands every instruction with this operator has, if they all agree.
std::optional<size_t> operand_count(const Operator& op);

/// Whether all its operands are floating-point.
bool takes_floats(const Operator& op);

/// Only finds those that instructions with this opcode can have.
std::optional<Modifier> find_modifier(uint32_t opcode, std::string_view word);

/// The mask that modifiers of kind `flags` are tested against.
uint32_t flags_of(const llvm::Instruction& instruction);

/// The instruction's flags and predicate as a pattern has them, each after a blank.
std::string modifier_words(const llvm::Instruction& instruction);

/// Throws Error with LLVM's reason.
TypePattern parse_type(std::string_view text);

/// Equal for equal types, whichever module they are in.
uint32_t digest_of(const llvm::Type& type);

std::string text_of(const llvm::Type& type);

/// The value of an integer literal, as a signed number just wide enough.
llvm::APInt integer_value(std::string_view literal);

/// Whether an integer type of this width can hold the value, as signed or as unsigned.
bool fits(const llvm::APInt& value, unsigned width);

} // namespace irscan
