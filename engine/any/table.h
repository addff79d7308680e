// Copies a function's instructions out of LLVM, into the table that patterns are matched against.
#pragma once

#include "engine/any/api.h"
#include "index/match/instruction_table.h"
#include "index/match/pattern.h"

#include <llvm/ADT/DenseMap.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace irscan::any {

/// Serves the functions of one module in turn. The table points into that module.
class Tabulator {
public:
  explicit Tabulator(LLVMModuleRef module) : module_(module) {}

  /// The table lasts until the next call.
  const InstructionTable& tabulate(LLVMValueRef function);

  LLVMValueRef value(ValueId id) const { return values_[id]; }

private:
  ValueId id_of(LLVMValueRef value);
  InstructionTable::Instruction describe(LLVMValueRef instruction);
  void add_printed_modifiers(InstructionTable::Instruction& row, LLVMValueRef instruction);

  LLVMModuleRef module_;
  std::optional<llvm::DenseMap<LLVMValueRef, Modifier>> printed_modifiers_;
  InstructionTable table_;
  bool has_all_instructions_ = false;
  std::vector<LLVMValueRef> values_;
  llvm::DenseMap<LLVMValueRef, ValueId> ids_;
  llvm::DenseMap<LLVMTypeRef, uint32_t> type_numbers_; ///< kept from function to function
  std::map<unsigned, std::string> intrinsic_names_;    ///< likewise
};

/// Writes values as LLVM prints them where they are operands, which its C interface cannot.
class OperandNames {
public:
  explicit OperandNames(LLVMModuleRef module) : module_(module) {}

  /// Without its type: "%x", "%0", "@g" or "7". A local value must lie in `function`.
  std::string operand_text(LLVMValueRef function, LLVMValueRef value);

private:
  std::string unnamed_text(LLVMValueRef value, LLVMValueKind kind);
  void read_printed_module();

  LLVMModuleRef module_;
  std::optional<llvm::DenseMap<LLVMValueRef, std::string>> as_printed_;
  llvm::DenseMap<LLVMValueRef, size_t> global_numbers_;
  LLVMValueRef numbered_function_ = nullptr;
  llvm::DenseMap<LLVMValueRef, size_t> local_numbers_; ///< of that function
};

} // namespace irscan::any
