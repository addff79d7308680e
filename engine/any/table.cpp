#include "engine/any/table.h"

#include "engine/any/instructions.h"
#include "engine/any/printed_modifiers.h"
#include "index/lex/ir_syntax.h"
#include "index/match/pattern_writer.h"
#include "support/characters.h"
#include "support/text.h"

namespace irscan::any {

const InstructionTable& Tabulator::tabulate(LLVMValueRef function) {
  values_.clear();
  ids_.clear();
  table_.values.clear();
  table_.instructions.clear();
  table_.operands.clear();
  table_.integers.clear();
  table_.floats.clear();
  table_.global_names.clear();

  // All instructions get their ids first, since a phi may use a later one.
  has_all_instructions_ = false;
  for_each_instruction(function, [&](LLVMValueRef instruction) { id_of(instruction); });
  has_all_instructions_ = true;
  for (size_t id = 0, count = values_.size(); id < count; ++id)
    table_.instructions.push_back(describe(values_[id]));
  return table_;
}

InstructionTable::Instruction Tabulator::describe(LLVMValueRef instruction) {
  const OpcodeInfo& opcode = opcode_of(instruction);
  InstructionTable::Instruction row{.opcode = opcode.name,
                                    .first_operand = uint32_t(table_.operands.size())};
  if (api.reads_flags) {
    row.flags = flags_of(instruction, opcode);
    if (const size_t variant = variant_of(instruction, opcode); variant < opcode.variants.size())
      row.variant = opcode.variants[variant];
  } else {
    add_printed_modifiers(row, instruction);
  }
  if (opcode.form == OpcodeInfo::Form::call) {
    LLVMValueRef callee = api.GetCalledValue(instruction);
    if (is_global(kind_of(callee)))
      row.callee = name_of(callee);
    if (const unsigned id = api.GetIntrinsicID(callee)) {
      std::string& name = intrinsic_names_[id];
      if (name.empty())
        name = intrinsic_name(id);
      row.intrinsic = name;
    }
  }
  const auto add = [&](LLVMValueRef operand) { table_.operands.push_back(id_of(operand)); };
  for_each_operand(instruction, opcode, add);
  if (opcode.form == OpcodeInfo::Form::shuffle)
    add(mask_of(instruction));
  row.operand_count = table_.operands.size() - row.first_operand;
  return row;
}

void Tabulator::add_printed_modifiers(InstructionTable::Instruction& row,
                                      LLVMValueRef instruction) {
  if (!printed_modifiers_)
    printed_modifiers_ = printed_modifiers(module_);
  if (const auto found = printed_modifiers_->find(instruction);
      found != printed_modifiers_->end()) {
    row.flags = found->second.flags;
    row.variant = found->second.variant;
  }
}

ValueId Tabulator::id_of(LLVMValueRef value) {
  const auto [known, is_new] = ids_.try_emplace(value, values_.size());
  if (!is_new)
    return known->second;
  const auto [type, is_new_type] =
      type_numbers_.try_emplace(api.TypeOf(value), table_.types.size());
  if (is_new_type)
    table_.types.push_back(spell(type->first));

  auto [kind, scalar] = classify(value, kind_of(value));
  // A module that was never verified may use an instruction of another function, or of none.
  if (kind == ValueKind::instruction && has_all_instructions_)
    kind = ValueKind::other;
  InstructionTable::Value row{kind, is_constant(kind) && api.IsNull(value) != 0, type->second};
  const auto append = [&](auto& list, auto element) {
    row.detail = list.size();
    list.push_back(std::move(element));
  };
  if (const auto integer = kind == ValueKind::integer ? integer_of(scalar) : std::nullopt)
    append(table_.integers, *integer);
  else if (kind == ValueKind::integer)
    row.kind = ValueKind::other_constant;
  else if (kind == ValueKind::floating)
    append(table_.floats, floating_of(scalar));
  else if (kind == ValueKind::global)
    append(table_.global_names, name_of(value));
  table_.values.push_back(row);
  values_.push_back(value);
  return known->second;
}

/// A value that is wrapped as metadata keeps its type, as in `metadata i32 %x`.
static std::string_view spelling_of(const IrOperand& operand, LLVMValueKind kind) {
  const bool is_wrapped = kind == LLVMMetadataAsValueValueKind && !operand.type.empty() &&
                          !operand.type[0].is("metadata");
  return text_of(is_wrapped ? IrTokens(operand.type.data(), &operand.value.back() + 1)
                            : operand.value);
}

// Most constants can be printed alone. But metadata, and a constant that mentions `%0` or
// `@0`, get their numbers from the whole module, so those are taken from its printed text.
std::string OperandNames::unnamed_text(LLVMValueRef value, LLVMValueKind kind) {
  const auto alone = [&] {
    const std::string printed = take_text(api.PrintValueToString(value));
    std::string_view text = printed;
    consume(text, spell(api.TypeOf(value)) + " ");
    return std::string(text);
  };
  if (!as_printed_ && kind != LLVMMetadataAsValueValueKind) {
    const auto is_numbered_global = [](char sigil, char first) {
      return sigil == '@' && ascii::is_digit(first);
    };
    if (std::string text = alone();
        !contains_text(text, "%\"type 0x") &&
        std::ranges::adjacent_find(text, is_numbered_global) == text.end())
      return text;
  }
  if (!as_printed_)
    read_printed_module();
  const auto found = as_printed_->find(value);
  return found != as_printed_->end() ? found->second : alone();
}

void OperandNames::read_printed_module() {
  as_printed_.emplace();
  for_each_printed(module_, [&](LLVMValueRef instruction, const IrStatement& statement) {
    const std::vector<IrOperand> written = operands_of(statement);
    size_t position = 0;
    for_each_operand(instruction, opcode_of(instruction), [&](LLVMValueRef operand) {
      if (position < written.size() && kind_of(operand) != LLVMInstructionValueKind &&
          !written[position].value.empty())
        as_printed_->try_emplace(operand, spelling_of(written[position], kind_of(operand)));
      ++position;
    });
  });
}

std::string OperandNames::operand_text(LLVMValueRef function, LLVMValueRef value) {
  const LLVMValueKind kind = kind_of(value);
  const bool is_local = kind == LLVMInstructionValueKind || kind == LLVMArgumentValueKind ||
                        kind == LLVMBasicBlockValueKind;
  if (!is_local && !is_global(kind))
    return unnamed_text(value, kind);
  const char sigil = is_local ? '%' : '@';
  if (!name_of(value).empty())
    return spell_name(sigil, name_of(value));

  // Values without a name are numbered in the order in which they are written.
  auto& numbers = is_local ? local_numbers_ : global_numbers_;
  const auto number = [&](LLVMValueRef next) {
    if (name_of(next).empty() && api.GetTypeKind(api.TypeOf(next)) != LLVMVoidTypeKind)
      numbers.try_emplace(next, numbers.size());
  };
  if (!is_local && numbers.empty())
    for_each_global(module_, number);
  if (is_local && std::exchange(numbered_function_, function) != function) {
    numbers.clear();
    for (LLVMValueRef argument : List(api.GetFirstParam(function), api.GetNextParam))
      number(argument);
    for (LLVMBasicBlockRef block : blocks_of(function)) {
      number(api.BasicBlockAsValue(block));
      for (LLVMValueRef instruction : instructions_of(block))
        number(instruction);
    }
  }
  const auto found = numbers.find(value);
  return found == numbers.end() ? "<badref>" : sigil + std::to_string(found->second);
}

} // namespace irscan::any
