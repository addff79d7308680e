#include "engine/any/table.h"

#include "engine/any/printed_modifiers.h"
#include "index/lex/ir_syntax.h"
#include "index/match/pattern_writer.h"
#include "index/store/checked_file.h"
#include "support/characters.h"
#include "support/text.h"

namespace irscan::any {

unsigned Tabulator::KeyInfo::getHashValue(const OperationKey& key) {
  uint64_t hash = uint64_t{key.flags} << 32 | key.operand_count;
  for (const void* pointer : std::initializer_list<const void*>{key.opcode, key.variant, key.callee,
                                                                key.type, key.source_type})
    hash = (hash + reinterpret_cast<uintptr_t>(pointer)) * 0x9e3779b97f4a7c15;
  return hash >> 32;
}

const InstructionTable& Tabulator::tabulate(LLVMValueRef function) {
  table_.instructions.clear();
  table_.first_operands.clear();
  table_.operands.clear();
  table_.other_uses.clear();
  // They all get their ids first, since a phi may use a later instruction.
  number_own_values(function);
  const size_t others = table_.argument_types.size() + table_.block_sizes.size();
  for (LLVMValueRef instruction : std::span(own_values_).first(own_values_.size() - others))
    add_instruction(instruction);
  return table_;
}

void Tabulator::number_own_values(LLVMValueRef function) {
  own_values_.clear();
  table_.argument_types.clear();
  table_.block_sizes.clear();
  for (LLVMBasicBlockRef block : blocks_of(function)) {
    const size_t before = own_values_.size();
    for (LLVMValueRef instruction : instructions_of(block)) {
      // A large module has left the cache, and its instructions mostly lie one after another.
      __builtin_prefetch(reinterpret_cast<const char*>(instruction) + 1024);
      own_values_.push_back(instruction);
    }
    table_.block_sizes.push_back(own_values_.size() - before);
  }
  for (LLVMValueRef argument : List(api.GetFirstParam(function), api.GetNextParam)) {
    own_values_.push_back(argument);
    table_.argument_types.push_back(number_of(api.TypeOf(argument)));
  }
  for (LLVMBasicBlockRef block : blocks_of(function))
    own_values_.push_back(api.BasicBlockAsValue(block));
  // A sparse map is quicker, above all to say that it lacks a constant.
  own_ids_ = decltype(own_ids_)(2 * own_values_.size());
  for (ValueId id = 0; id < own_values_.size(); ++id)
    own_ids_.try_emplace(own_values_[id], id);
}

void Tabulator::add_instruction(LLVMValueRef instruction) {
  const OpcodeInfo& opcode = opcode_of(instruction);
  const size_t first = table_.operands.size();
  table_.first_operands.push_back(first);
  for_each_operand(instruction, opcode,
                   [&](LLVMValueRef operand) { table_.operands.push_back(id_of(operand)); });
  if (opcode.form == OpcodeInfo::Form::shuffle)
    table_.operands.push_back(id_of_mask(instruction));

  const auto [flags, variant] = modifiers_of(instruction, opcode);
  OperationKey key{.opcode = &opcode,
                   .variant = variant.data(),
                   .type = api.TypeOf(instruction),
                   .flags = flags,
                   .operand_count = uint32_t(table_.operands.size() - first)};
  if (opcode.form == OpcodeInfo::Form::address)
    key.source_type = source_type_of(instruction);
  if (opcode.form == OpcodeInfo::Form::call) {
    if (LLVMValueRef callee = api.GetCalledValue(instruction); is_global(kind_of(callee)))
      key.callee = callee;
    add_other_uses(instruction, key.operand_count);
  }
  const auto [known, is_new] = operation_numbers_.try_emplace(key, table_.operations.size());
  table_.instructions.push_back(known->second);
  if (!is_new)
    return;
  InstructionTable::Operation& operation = table_.operations.emplace_back();
  operation = {opcode.name, variant, flags, {}, {}, number_of(key.type), key.operand_count};
  if (key.source_type != nullptr)
    operation.source_type = number_of(key.source_type);
  if (key.callee == nullptr)
    return;
  operation.callee = name_of(key.callee);
  if (const unsigned id = api.GetIntrinsicID(key.callee)) {
    std::string& name = intrinsic_names_[id];
    if (name.empty())
      name = intrinsic_name(id);
    operation.intrinsic = name;
  }
}

void Tabulator::add_other_uses(LLVMValueRef call, unsigned argument_count) {
  for (unsigned number = argument_count, count = api.GetNumOperands(call); number < count; ++number)
    if (const auto own = own_ids_.find(api.GetOperand(call, number)); own != own_ids_.end())
      table_.other_uses.push_back(own->second);
}

/// Its flags and its variant.
std::pair<uint32_t, std::string_view> Tabulator::modifiers_of(LLVMValueRef instruction,
                                                              const OpcodeInfo& opcode) {
  if (api.reads_flags) {
    const size_t variant = opcode.variants.empty() ? 0 : variant_of(instruction, opcode);
    return {flags_of(instruction, opcode),
            variant < opcode.variants.size() ? opcode.variants[variant] : std::string_view()};
  }
  if (!printed_modifiers_)
    printed_modifiers_ = printed_modifiers(module_);
  const auto found = printed_modifiers_->find(instruction);
  if (found == printed_modifiers_->end())
    return {};
  return {found->second.flags, found->second.variant};
}

uint32_t Tabulator::number_of(LLVMTypeRef type) {
  const auto [known, is_new] = type_numbers_.try_emplace(type, table_.types.size());
  if (is_new)
    table_.types.push_back(spell(type));
  return known->second;
}

ValueId Tabulator::id_of(LLVMValueRef value) {
  if (const auto own = own_ids_.find(value); own != own_ids_.end())
    return own->second;
  const auto [known, is_new] = shared_ids_.try_emplace(value, shared_value + shared_values_.size());
  const ValueId id = known->second; // adding a vector may add its lanes to the map
  if (is_new)
    add_shared_value(value);
  return id;
}

/// Having LLVM make the constant takes far longer than looking up its lanes.
ValueId Tabulator::id_of_mask(LLVMValueRef shuffle) {
  llvm::SmallVector<int, 17> lanes = {api.GetTypeKind(api.TypeOf(shuffle))};
  for (unsigned lane = 0, count = api.GetNumMaskElements(shuffle); lane < count; ++lane)
    lanes.push_back(api.GetMaskValue(shuffle, lane));
  const auto [known, is_new] = mask_ids_.try_emplace(bytes_of(lanes));
  if (is_new)
    known->second = id_of(mask_of(shuffle));
  return known->second;
}

void Tabulator::add_shared_value(LLVMValueRef value) {
  auto [kind, scalar] = classify(value, kind_of(value));
  // A module that was never verified may use an instruction of another function, or of none.
  if (kind == ValueKind::instruction)
    kind = ValueKind::other;
  InstructionTable::Value row{kind, is_constant(kind) && api.IsNull(value) != 0,
                              number_of(api.TypeOf(value))};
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
  table_.shared_values.push_back(row);
  shared_values_.push_back(value);
  if (LLVMValueRef lane =
          kind == ValueKind::other_constant ? splat_beside_poison(value) : nullptr) {
    const size_t place = shared_values_.size() - 1;
    row.detail = id_of(lane);
    row.has_poison_lanes = true;
    table_.shared_values[place] = row;
  }
}

/// A value that is wrapped as metadata keeps its type, as in `metadata i32 %x`.
static std::string_view spelling_of(const IrOperand& operand, LLVMValueKind kind) {
  const bool is_wrapped = kind == LLVMMetadataAsValueValueKind && !operand.type.empty() &&
                          !operand.type[0].is("metadata");
  return text_of(is_wrapped ? IrTokens(operand.type.data(), &operand.value.back() + 1)
                            : operand.value);
}

static std::string printed_alone(LLVMValueRef value) {
  const std::string printed = take_text(api.PrintValueToString(value));
  std::string_view text = printed;
  consume(text, spell(api.TypeOf(value)) + " ");
  return std::string(text);
}

// Most constants can be printed alone. But metadata, and a constant that mentions `%0` or
// `@0`, get their numbers from the whole module.
std::string OperandNames::text_without_printing_all(LLVMValueRef value) {
  const LLVMValueKind kind = kind_of(value);
  if (is_global(kind))
    return operand_text(nullptr, value);
  if (kind == LLVMMetadataAsValueValueKind)
    return {};
  const auto is_numbered_global = [](char sigil, char first) {
    return sigil == '@' && ascii::is_digit(first);
  };
  std::string text = printed_alone(value);
  if (contains_text(text, "%\"type 0x") ||
      std::ranges::adjacent_find(text, is_numbered_global) != text.end())
    text.clear();
  return text;
}

std::string OperandNames::unnamed_text(LLVMValueRef value) {
  if (std::string text = text_without_printing_all(value); !text.empty())
    return text;
  if (!as_printed_)
    read_printed_module();
  const auto found = as_printed_->find(value);
  return found != as_printed_->end() ? found->second : printed_alone(value);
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
    return unnamed_text(value);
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
