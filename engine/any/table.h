// Copies a function's instructions out of LLVM, into the table that patterns are matched against.
#pragma once

#include "engine/any/instructions.h"
#include "index/match/instruction_table.h"
#include "index/match/pattern.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace irscan::any {

/// Serves the functions of one module in turn. The table points into that module.
class Tabulator {
public:
  explicit Tabulator(LLVMModuleRef module) : module_(module) {}

  const InstructionTable& table() const { return table_; }
  /// Makes it the table's current function.
  const InstructionTable& tabulate(LLVMValueRef function);

  LLVMValueRef value(ValueId id) const {
    return id >= shared_value ? shared_values_[id - shared_value] : own_values_[id];
  }

private:
  /// What tells one Operation from another.
  struct OperationKey {
    const OpcodeInfo* opcode = nullptr;
    const char* variant = nullptr;
    LLVMValueRef callee = nullptr;
    LLVMTypeRef type = nullptr;
    LLVMTypeRef source_type = nullptr;
    uint32_t flags = 0;
    uint32_t operand_count = 0;

    bool operator==(const OperationKey&) const = default;
  };
  // NOLINTBEGIN(readability-identifier-naming): LLVM's own names
  struct KeyInfo {
    static OperationKey getEmptyKey() { return {}; }
    static OperationKey getTombstoneKey() { return {.flags = 1}; }
    static unsigned getHashValue(const OperationKey& key);
    static bool isEqual(const OperationKey& a, const OperationKey& b) { return a == b; }
  };
  // NOLINTEND(readability-identifier-naming)

  void number_own_values(LLVMValueRef function);
  ValueId id_of(LLVMValueRef value);
  ValueId id_of_mask(LLVMValueRef shuffle);
  void add_shared_value(LLVMValueRef value);
  uint32_t number_of(LLVMTypeRef type);
  std::pair<uint32_t, std::string_view> modifiers_of(LLVMValueRef instruction,
                                                     const OpcodeInfo& opcode);
  void add_instruction(LLVMValueRef instruction);
  void add_other_uses(LLVMValueRef call, unsigned argument_count);

  LLVMModuleRef module_;
  std::optional<llvm::DenseMap<LLVMValueRef, Modifier>> printed_modifiers_;
  InstructionTable table_;
  std::vector<LLVMValueRef> own_values_;
  llvm::DenseMap<LLVMValueRef, ValueId> own_ids_;
  // The rest are kept from function to function.
  std::vector<LLVMValueRef> shared_values_;
  llvm::DenseMap<LLVMValueRef, ValueId> shared_ids_;
  llvm::StringMap<ValueId> mask_ids_;
  llvm::DenseMap<LLVMTypeRef, uint32_t> type_numbers_;
  llvm::DenseMap<OperationKey, uint32_t, KeyInfo> operation_numbers_;
  std::map<unsigned, std::string> intrinsic_names_;
};

/// Writes values as LLVM prints them where they are operands, which its C interface cannot.
class OperandNames {
public:
  explicit OperandNames(LLVMModuleRef module) : module_(module) {}

  /// Without its type: "%x", "%0", "@g" or "7". A local value must lie in `function`.
  std::string operand_text(LLVMValueRef function, LLVMValueRef value);
  /// The same for a value of no function, or "" if that takes printing the whole module.
  std::string text_without_printing_all(LLVMValueRef value);

private:
  std::string unnamed_text(LLVMValueRef value);
  void read_printed_module();

  LLVMModuleRef module_;
  std::optional<llvm::DenseMap<LLVMValueRef, std::string>> as_printed_;
  llvm::DenseMap<LLVMValueRef, size_t> global_numbers_;
  LLVMValueRef numbered_function_ = nullptr;
  llvm::DenseMap<LLVMValueRef, size_t> local_numbers_; ///< of that function
};

} // namespace irscan::any
