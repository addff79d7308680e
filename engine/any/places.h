// Finds where a module's parts were written. LLVM's C interface does not say, so irscan's own lexer
// reads the text a second time.
#pragma once

#include "engine/any/api.h"
#include "engine/jobs.h"
#include "support/lines.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>

#include <string>
#include <string_view>
#include <vector>

namespace irscan::any {

TextPlace place_in(std::string_view text, size_t offset);

/// The text with a list of all its numbered metadata at the end. LLVM numbers metadata anew when it
/// prints, and that list as printed tells which number became which.
std::string with_metadata_list(std::string_view text);

/// Each method gives an empty place for what it does not find.
class WrittenPlaces {
public:
  /// `module` is what LLVM made of `text` in that reading.
  WrittenPlaces(std::string_view text, const Reading& reading, LLVMModuleRef module);

  /// An instruction that an upgrade made has the place of the call that it replaced.
  TextPlace of_instruction(LLVMValueRef function, LLVMValueRef instruction);
  /// For the debug record of that number in the function, which may have been written as a call.
  TextPlace of_record(LLVMValueRef function, size_t number) const;
  TextPlace of_function(LLVMValueRef function) const;
  TextPlace of_label(LLVMValueRef function, std::string_view name) const;
  /// `name` has its sigil, as in "@g" or "!llvm.ident".
  TextPlace of_top_level(std::string_view name) const;
  struct Node {
    TextPlace place;
    std::string_view name; ///< as it is written
  };
  /// `name` is such as "!7", as LLVM prints it. The text must have come from `with_metadata_list`.
  Node of_metadata(std::string_view name);

private:
  struct Statement {
    TextPlace place;
    std::string_view opcode;
  };
  struct Function {
    TextPlace place;
    std::vector<Statement> statements;
    /// For each of LLVM's instructions, the statement that it came from; empty until it is needed.
    std::vector<size_t> origins;
    std::vector<TextPlace> records;
    llvm::StringMap<TextPlace> labels;
  };

  const Function* written_function(LLVMValueRef function) const;
  void pair_instructions(LLVMValueRef function);
  void find_origins();

  std::string_view text_;
  ModuleForm form_;
  LLVMModuleRef module_;
  std::vector<Span> upgradable_calls_; ///< emptied once the origins have been found
  std::vector<Function> functions_;
  llvm::DenseMap<LLVMValueRef, size_t> function_numbers_;
  llvm::StringMap<TextPlace> top_level_;
  std::vector<Node> written_metadata_; ///< emptied once `printed_metadata_` is filled
  llvm::StringMap<Node> printed_metadata_;
  LLVMValueRef paired_function_ = nullptr;
  llvm::DenseMap<LLVMValueRef, TextPlace> instructions_; ///< of that function
};

} // namespace irscan::any
