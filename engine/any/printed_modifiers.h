// Reads the flags and predicates of instructions off a module's printed text, for an LLVM whose C
// interface cannot tell them all.
#pragma once

#include "engine/any/api.h"
#include "index/lex/ir_reader.h"
#include "index/match/pattern.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace irscan::any {

/// Calls `visit` with each instruction and the statement that LLVM prints for it. The module is
/// printed whole, since to print any part of it LLVM numbers all.
void for_each_printed(LLVMModuleRef module,
                      llvm::function_ref<void(LLVMValueRef, const IrStatement&)> visit);

/// For each instruction that has some, all of them in one.
llvm::DenseMap<LLVMValueRef, Modifier> printed_modifiers(LLVMModuleRef module);

} // namespace irscan::any
