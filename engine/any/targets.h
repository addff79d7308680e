// The targets of a loaded LLVM. They are registered when the first is wanted.
#pragma once

#include "engine/any/api.h"
#include "engine/any/symbols.h"

#include <memory>
#include <string>
#include <vector>

namespace irscan::any {

/// A target X is set up by LLVMInitializeXTargetInfo, and so on.
constexpr const char* parts_of_a_target[] = {"TargetInfo", "Target", "TargetMC", "AsmPrinter",
                                             "AsmParser"};

/// Until this is called there are no targets.
void use_targets_of(Libraries libraries);

using Machine = std::unique_ptr<LLVMOpaqueTargetMachine, void (*)(LLVMTargetMachineRef)>;

/// The one that `opt` makes for this triple; null if the library lacks the target.
Machine make_machine(const std::string& triple);

/// A triple for each target.
std::vector<std::string> triples_of_all_targets();

} // namespace irscan::any
