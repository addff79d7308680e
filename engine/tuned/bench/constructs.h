// The things in a module whose verification can be counted and timed one by one.
#pragma once

#include "engine/jobs.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstdint>

namespace llvm {
class DbgRecord;
class Function;
class Instruction;
class Module;
} // namespace llvm

namespace irscan::tuned {

struct Construct {
  ConstructKind kind = 0;
  llvm::Function* function = nullptr;
  llvm::Instruction* instruction = nullptr; ///< null for a function; for a record, the next one
  llvm::DbgRecord* record = nullptr;

  /// Equal for constructs of a kind that are much alike in their types and operands.
  uint32_t form() const;
};

/// In the order in which they are written.
void for_each_construct(llvm::Module& module, llvm::function_ref<void(const Construct&)> visit);

} // namespace irscan::tuned
