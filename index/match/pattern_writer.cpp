#include "index/match/pattern_writer.h"

#include "index/match/vocabulary.h"
#include "support/characters.h"

#include <fmt/format.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

namespace irscan {
namespace {

std::string floating_literal(const llvm::APFloat& value) {
  if (value.isNaN())
    return "nan";
  if (value.isInfinity())
    return value.isNegative() ? "-inf" : "inf";
  const unsigned bits = llvm::APFloat::getSizeInBits(value.getSemantics());
  llvm::SmallString<64> text;
  if (bits <= 32)
    text = fmt::format("{}", value.convertToFloat());
  else if (bits == 64)
    text = fmt::format("{}", value.convertToDouble());
  else
    value.toString(text);
  return std::string(text) + (text.find_first_of(".eE") == llvm::StringRef::npos ? ".0" : "");
}

std::string integer_literal(const llvm::APInt& value) {
  if (value.getBitWidth() == 1)
    return value.isOne() ? "true" : "false";
  const std::string digits = llvm::toString(value, 10, /*Signed=*/true);
  return digits.size() <= max_literal_size ? digits : "const";
}

/// Writes the pattern for one value. An instruction that it uses twice is named the first time.
class PatternWriter {
public:
  PatternWriter(const InstructionTable& table, const NameOfValue& name_of, ValueId root)
      : table_(table), name_of_(name_of), uses_(table.instructions.size()),
        is_written_(uses_.size()) {
    for (std::vector<ValueId> pending{root}; !pending.empty();) {
      const ValueId value = pending.back();
      pending.pop_back();
      if (value < uses_.size() && ++uses_[value] == 1)
        llvm::append_range(pending, table.operands_of(value));
    }
  }

  std::string write(ValueId id, size_t depth = 0) {
    const InstructionTable::Value value = table_.value(id);
    switch (value.kind) {
    case ValueKind::instruction:
      return is_written_[id] ? name_of_(id) : write_instruction(id, depth);
    case ValueKind::argument:
      return name_of_(id);
    case ValueKind::global:
      return table_.global_names[value.detail].empty() ? "const" : name_of_(id);
    case ValueKind::integer:
      return integer_literal(table_.integers[value.detail]);
    case ValueKind::floating:
      return floating_literal(table_.floats[value.detail]);
    case ValueKind::null:
      return "null";
    case ValueKind::poison:
      return "poison";
    case ValueKind::undef:
      return "undef";
    case ValueKind::other_constant:
      return value.is_all_zeros ? "zeroinitializer" : "const";
    case ValueKind::other:
      break;
    }
    return "_";
  }

private:
  std::string write_instruction(ValueId id, size_t depth) {
    if (depth == max_pattern_depth)
      return "_"; // already too deep, as the parser will say
    is_written_[id] = true;
    const InstructionTable::Operation& instruction = table_.operation(id);
    std::vector<std::string> operands;
    for (const ValueId operand : table_.operands_of(id))
      operands.push_back(write(operand, depth + 1));
    return fmt::format("{}{}{}{}{}({})", uses_[id] > 1 ? name_of_(id) + " = " : "",
                       operator_of(instruction), spell_flags(instruction.flags),
                       instruction.variant.empty() ? "" : " ", instruction.variant,
                       llvm::join(operands, ", "));
  }

  static std::string operator_of(const InstructionTable::Operation& instruction) {
    if (!instruction.intrinsic.empty())
      return std::string(instruction.intrinsic);
    return instruction.callee.empty() ? std::string(instruction.opcode)
                                      : spell_name('@', instruction.callee);
  }

  const InstructionTable& table_;
  const NameOfValue& name_of_;
  std::vector<size_t> uses_; ///< of each instruction, on the way down from the root
  std::vector<bool> is_written_;
};

} // namespace

std::string spell_name(char sigil, std::string_view name) {
  static constexpr auto is_plain = ascii::Set::alphanumeric_and("-._");
  std::string text(1, sigil);
  if (!name.empty() && !ascii::is_digit(name[0]) && std::ranges::all_of(name, is_plain))
    return text.append(name);
  llvm::raw_string_ostream stream(text);
  stream << '"';
  llvm::printEscapedString(name, stream);
  stream << '"';
  return text;
}

std::string pattern_of_result(const InstructionTable& table, const NameOfValue& name_of) {
  std::vector<std::string> patterns;
  for (ValueId instruction = 0; instruction < table.instructions.size(); ++instruction)
    if (table.operation(instruction).opcode == "ret")
      for (const ValueId result : table.operands_of(instruction))
        if (table.value(result).kind == ValueKind::instruction)
          patterns.push_back(PatternWriter(table, name_of, result).write(result));
  return patterns.size() > 1 ? "(" + llvm::join(patterns, ") | (") + ")" : llvm::join(patterns, "");
}

} // namespace irscan
