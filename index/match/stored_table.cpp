#include "index/match/stored_table.h"

#include "index/lex/instruction_lines.h"
#include "index/match/pattern_writer.h"
#include "index/store/compression.h"

#include <llvm/ADT/SmallVector.h>

namespace irscan {
namespace {

constexpr uint32_t no_number = UINT32_MAX;

struct Bits {
  uint32_t format = 0; ///< an integer's width, or the number of a float's semantics
  llvm::SmallVector<uint64_t, 2> words;

  Bits() = default;
  Bits(uint32_t of, const llvm::APInt& value)
      : format(of), words(value.getRawData(), value.getRawData() + value.getNumWords()) {}
  IRSCAN_FIELDS(format, words)
};

struct Dictionary {
  std::vector<InstructionTable::Operation> operations;
  std::vector<InstructionTable::Value> values;
  std::vector<std::string_view> texts;
  std::vector<Bits> integers;
  std::vector<Bits> floats;
  std::vector<std::string_view> global_names;
  std::vector<std::string> types;

  IRSCAN_FIELDS(operations, values, texts, integers, floats, global_names, types)
};

// Most operands are an instruction shortly before, so those are stored by their distance, which
// compresses better. The two low bits say what a number is.
enum OperandTag : uint8_t { earlier_instruction, later_instruction, argument_or_block, shared };

uint64_t pack_operand(ValueId operand, ValueId user, size_t instruction_count) {
  const auto tagged = [](uint64_t number, OperandTag tag) { return number << 2 | tag; };
  if (operand <= user)
    return tagged(user - operand, earlier_instruction);
  if (operand >= shared_value)
    return tagged(operand - shared_value, shared);
  return operand < instruction_count ? tagged(operand - user, later_instruction)
                                     : tagged(operand - instruction_count, argument_or_block);
}

ValueId unpack_operand(uint64_t packed, ValueId user, ValueId instruction_count) {
  const auto number = ValueId(packed >> 2);
  switch (packed & 3) {
  case earlier_instruction:
    return user - number;
  case later_instruction:
    return user + number;
  case argument_or_block:
    return instruction_count + number;
  default:
    return shared_value + number;
  }
}

/// Appends to `column` the size of what `write` appends to a string, and then that.
template <class Write>
void add_share(std::string& column, Write write) {
  std::string share;
  write(share);
  encode_to(column, share);
}

std::string find_lines(const DraftTable& draft, std::string_view text) {
  std::string_view dictionary = draft.dictionary;
  std::vector<InstructionTable::Operation> operations;
  decode_from(dictionary, operations); // the first of its fields
  InstructionLines finder(text);
  std::string column;
  std::vector<std::string_view> opcodes;
  for (std::string_view rest = draft.operations; !rest.empty();) {
    std::string_view function;
    decode_from(rest, function);
    opcodes.clear();
    while (!function.empty())
      opcodes.push_back(operations.at(take_varint(function)).opcode);
    add_share(column, [&](std::string& share) {
      uint32_t last = 0;
      for (const uint32_t line : finder.in_next_function(opcodes))
        append_varint(share, line - std::exchange(last, line));
    });
  }
  return finder.has_paired_all_functions() ? column : "";
}

} // namespace

void DraftTable::add_function(const InstructionTable& table,
                              llvm::function_ref<std::string_view(ValueId)> name_of) {
  const size_t count = table.instructions.size();
  add_share(operations, [&](std::string& share) {
    for (const uint32_t operation : table.instructions)
      append_varint(share, operation);
  });
  add_share(operands, [&](std::string& share) {
    encode_to(share, table.argument_types);
    encode_to(share, table.block_sizes);
    encode_to(share, table.other_uses);
    for (ValueId user = 0; user < count; ++user)
      for (const ValueId operand : table.operands_of(user))
        append_varint(share, pack_operand(operand, user, count));
  });
  add_share(names, [&](std::string& share) {
    for (ValueId id = 0; id < count + table.argument_types.size() + table.block_sizes.size(); ++id)
      if (const std::string_view name = name_of(id); name.empty())
        share.push_back(0);
      else
        encode_to(share, name);
  });
}

void DraftTable::add_dictionary(const InstructionTable& table,
                                const std::vector<std::string>& texts) {
  Dictionary all{.operations = table.operations,
                 .values = table.shared_values,
                 .texts = {texts.begin(), texts.end()},
                 .global_names = table.global_names,
                 .types = table.types};
  for (const llvm::APInt& value : table.integers)
    all.integers.emplace_back(value.getBitWidth(), value);
  for (const llvm::APFloat& value : table.floats)
    all.floats.emplace_back(llvm::APFloat::SemanticsToEnum(value.getSemantics()),
                            value.bitcastToAPInt());
  dictionary = encode(all);
}

std::string finish_table(const DraftTable& draft, std::string_view text) {
  const std::string lines = find_lines(draft, text);
  std::string stored;
  for (const std::string* column :
       {&draft.dictionary, &draft.operations, &draft.operands, &draft.names, &lines})
    add_share(stored, [&](std::string& frame) { compress_to(frame, *column); });
  return stored;
}

std::optional<std::string_view> StoredTable::Column::share_of(size_t function) {
  if (!bytes_) {
    Decompressor().append_to(bytes_.emplace(), compressed);
    rest_ = *bytes_;
  }
  for (; taken_ <= function; ++taken_) {
    if (rest_.empty())
      return std::nullopt;
    decode_from(rest_, share_);
  }
  return share_;
}

StoredTable::StoredTable(std::string_view bytes) {
  std::string_view frame;
  decode_from(bytes, frame);
  Decompressor().append_to(dictionary_, frame);
  for (Column* column : {&operations_, &operands_, &names_, &lines_})
    decode_from(bytes, column->compressed);

  auto all = decode<Dictionary>(dictionary_);
  table_.operations = std::move(all.operations);
  table_.shared_values = std::move(all.values);
  table_.global_names = std::move(all.global_names);
  table_.types = std::move(all.types);
  shared_texts_ = std::move(all.texts);
  for (const Bits& bits : all.integers)
    table_.integers.emplace_back(bits.format, bits.words);
  for (const Bits& bits : all.floats) {
    const llvm::fltSemantics& semantics =
        llvm::APFloat::EnumToSemantics(llvm::APFloat::Semantics(bits.format));
    table_.floats.emplace_back(semantics,
                               llvm::APInt(llvm::APFloat::getSizeInBits(semantics), bits.words));
  }
}

bool StoredTable::next_function() {
  std::optional<std::string_view> share = operations_.share_of(functions_++);
  table_.instructions.clear();
  own_lines_.clear();
  own_names_.clear();
  while (share && !share->empty())
    table_.instructions.push_back(take_varint(*share));
  return share.has_value();
}

void StoredTable::read_operands() {
  std::string_view share = operands_.share_of(functions_ - 1).value_or("");
  decode_from(share, table_.argument_types);
  decode_from(share, table_.block_sizes);
  decode_from(share, table_.other_uses);
  const ValueId count = table_.instructions.size();
  table_.first_operands.resize(count);
  table_.operands.resize(share.size()); // each takes at least a byte
  uint32_t next = 0;
  for (ValueId user = 0; user < count; ++user) {
    table_.first_operands[user] = next;
    for (uint32_t left = table_.operation(user).operand_count; left > 0; --left) {
      const ValueId operand = unpack_operand(take_varint(share), user, count);
      table_.operands[next++] = operand;
    }
  }
}

uint32_t StoredTable::line_of(ValueId instruction) {
  if (own_lines_.empty()) {
    uint32_t line = 0;
    for (std::string_view share = lines_.share_of(functions_ - 1).value_or(""); !share.empty();)
      own_lines_.push_back(line += take_varint(share));
  }
  return instruction < own_lines_.size() ? own_lines_[instruction] : 0;
}

/// Values without a name are numbered in the order in which they are written.
void StoredTable::read_names() {
  for (std::string_view share = names_.share_of(functions_ - 1).value_or(""); !share.empty();)
    decode_from(share, own_names_.emplace_back());
  own_numbers_.assign(own_names_.size(), no_number);
  uint32_t next_number = 0;
  const auto number = [&](ValueId id) {
    if (own_names_.at(id).empty() && table_.type_of(id) != "void")
      own_numbers_[id] = next_number++;
  };
  ValueId instruction = 0;
  ValueId other = table_.instructions.size();
  for (size_t left = table_.argument_types.size(); left > 0; --left)
    number(other++);
  for (const uint32_t size : table_.block_sizes) {
    number(other++);
    for (const ValueId end = instruction + size; instruction < end; ++instruction)
      number(instruction);
  }
}

std::string StoredTable::text_of(ValueId value) {
  if (value >= shared_value)
    return std::string(shared_texts_.at(value - shared_value));
  if (own_names_.empty())
    read_names();
  if (!own_names_.at(value).empty())
    return spell_name('%', own_names_[value]);
  return own_numbers_[value] == no_number ? "<badref>" : '%' + std::to_string(own_numbers_[value]);
}

} // namespace irscan
