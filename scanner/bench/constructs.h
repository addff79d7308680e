// The things in a module whose verification can be counted and timed one by one.
#pragma once

#include "rules/verifier/family.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstdint>
#include <string>

namespace llvm {
class DbgRecord;
class Function;
class Instruction;
class Module;
} // namespace llvm

namespace irscan {

/// Numbers a function's definition, its declaration, each opcode and each intrinsic, in this order.
/// A debug record counts as the intrinsic that it replaced.
using ConstructKind = uint32_t;

ConstructKind number_of_construct_kinds();
/// "function/define", "op/add" or "intrinsic/masked.load".
std::string name_of_construct(ConstructKind kind);
bool is_intrinsic(ConstructKind kind);
/// `name` is without "llvm.".
ConstructKind kind_of_intrinsic(std::string_view name);

/// The kind whose inlined checks this one goes through: `call` for an intrinsic, else mostly
/// itself.
ConstructKind inlined_kind_of(ConstructKind kind);
/// The family of those inlined checks.
Family inlined_family_of(ConstructKind kind);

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

} // namespace irscan
