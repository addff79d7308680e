#include "scanner/scan/printed_names.h"

#include "index/lex/ir_reader.h"
#include "index/lex/replace_tokens.h"
#include "support/characters.h"
#include "support/text.h"

#include <algorithm>
#include <optional>

namespace irscan {
namespace {

bool is_a_number(std::string_view name) { return name.size() > 1 && ascii::is_digit(name[1]); }

/// The names in the instruction that a text starts with.
struct InstructionNames {
  explicit InstructionNames(std::string_view text) {
    IrReader reader(text);
    const IrStatement* statement = reader.next();
    if (statement == nullptr || statement->opcode == nullptr)
      return;
    opcode = statement->opcode;
    if (const IrToken* defined = statement->defined())
      result = defined->text;
    for (const IrToken& token : statement->tokens.subspan(statement->opcode_place)) {
      if (token.kind == IrToken::Kind::local)
        operands.push_back(token.text);
      else if (token.kind == IrToken::Kind::attribute_group)
        groups.push_back(token.text);
    }
  }

  /// Whether the two differ in no more than their numbers.
  bool is_like(const InstructionNames& other) const {
    const auto are_alike = [](std::string_view one, std::string_view two) {
      const auto name = [](std::string_view text) {
        return text.empty() || is_a_number(text) ? "" : IrToken{text, IrToken::Kind::local}.name();
      };
      return name(one) == name(two);
    };
    return opcode == other.opcode && are_alike(result, other.result) &&
           std::ranges::equal(operands, other.operands, are_alike);
  }

  const Opcode* opcode = nullptr;
  std::string_view result;
  std::vector<std::string_view> operands;
  std::vector<std::string_view> groups;
};

/// Of two that are alike, a use is printed after its definition, and the use is at fault.
std::optional<InstructionNames> printed_twin(std::string_view detail,
                                             const InstructionNames& written) {
  std::optional<InstructionNames> twin;
  for (const std::string_view text : printed_instructions(detail)) {
    InstructionNames printed(text);
    if (!printed.is_like(written))
      continue;
    if (printed.operands == written.operands && printed.result == written.result)
      return printed;
    twin = std::move(printed);
  }
  return twin;
}

} // namespace

std::vector<std::string_view> printed_instructions(std::string_view detail) {
  // An instruction is indented by two blanks. Its further lines have more, or close a `switch`.
  const auto goes_on = [&](size_t line) {
    return detail.substr(line).starts_with("    ") || detail.substr(line).starts_with("  ]");
  };
  std::vector<std::string_view> instructions;
  for (size_t start = 0, end = 0; start < detail.size(); start = end) {
    end = next_line_start(detail, start);
    if (!detail.substr(start).starts_with("  ") || goes_on(start))
      continue;
    while (goes_on(end))
      end = next_line_start(detail, end);
    instructions.push_back(trim(Span{start, end}.in(detail)));
  }
  return instructions;
}

PrintedNames::PrintedNames(std::string_view detail, std::string_view written) {
  if (printed_instructions(detail).empty())
    return;
  const InstructionNames ours(written);
  const std::optional<InstructionNames> printed = printed_twin(detail, ours);
  if (!printed || ours.opcode == nullptr)
    return;
  const auto add = [&](std::string_view printed_name, std::string_view name) {
    written_[printed_name] = name;
    values_differ_ |= is_a_number(name) && printed_name != name;
  };
  if (!ours.result.empty())
    add(printed->result, ours.result);
  for (size_t i = 0; i < ours.operands.size(); ++i)
    add(printed->operands[i], ours.operands[i]);
  if (printed->groups.size() == 1 && ours.groups.size() == 1)
    written_[printed->groups[0]] = ours.groups[0];
}

std::string_view PrintedNames::written_name(std::string_view printed) const {
  return is_a_number(printed) ? written_.lookup(printed) : printed;
}

std::string PrintedNames::rename(std::string_view detail) const {
  return replace_tokens(detail, [&](const IrToken& token) {
    const bool is_group = token.kind == IrToken::Kind::attribute_group;
    if (!is_group && (token.kind != IrToken::Kind::local || !values_differ_))
      return token.text;
    const std::string_view name = written_name(token.text);
    const std::string_view unknown = is_group ? "#?" : "%?";
    return name.empty() ? unknown : name;
  });
}

} // namespace irscan
