#include "engine/any/printed_modifiers.h"

#include "index/match/vocabulary.h"

namespace irscan::any {

void for_each_printed(LLVMModuleRef module,
                      llvm::function_ref<void(LLVMValueRef, const IrStatement&)> visit) {
  const std::string text = take_text(api.PrintModuleToString(module));
  IrReader reader(text);
  for (LLVMValueRef function : definitions_of(module))
    for_each_instruction(function, [&](LLVMValueRef instruction) {
      const IrStatement* statement = reader.next();
      while (statement != nullptr && statement->opcode == nullptr)
        statement = reader.next();
      if (statement != nullptr)
        visit(instruction, *statement);
    });
}

llvm::DenseMap<LLVMValueRef, Modifier> printed_modifiers(LLVMModuleRef module) {
  llvm::DenseMap<LLVMValueRef, Modifier> modifiers;
  for_each_printed(module, [&](LLVMValueRef instruction, const IrStatement& statement) {
    for (const IrToken& word : statement.tokens.subspan(statement.opcode_place + 1)) {
      const std::optional<Modifier> found = find_modifier(statement.opcode->name, word.text);
      if (!found)
        break;
      modifiers[instruction].flags |= found->flags;
      modifiers[instruction].variant += found->variant;
    }
  });
  return modifiers;
}

} // namespace irscan::any
