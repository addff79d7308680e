// Finds where a module's parts were written. LLVM's C interface does not say, so irscan's own lexer
// reads the text a second time.
#pragma once

#include "engine/any/api.h"
#include "engine/jobs.h"
#include "index/lex/ir_lexer.h"
#include "support/lines.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irscan::any {

TextPlace place_in(std::string_view text, size_t offset);

/// Equal for two pieces of IR that differ only in blanks and in the numbers of metadata and
/// attribute groups, which LLVM gives anew whenever it prints.
std::string text_key(std::span<const IrToken> tokens);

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
  /// For the only numbered metadata whose text after `=` has this `text_key`.
  TextPlace of_metadata(std::string_view key) const;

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
  llvm::StringMap<TextPlace> metadata_;
  LLVMValueRef paired_function_ = nullptr;
  llvm::DenseMap<LLVMValueRef, TextPlace> instructions_; ///< of that function
};

} // namespace irscan::any
