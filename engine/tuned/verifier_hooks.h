// Runs LLVM's verifier, and gets from it the objects that it complains of as well as its words.
#pragma once

#include "engine/jobs.h"

#include <llvm/ADT/PointerUnion.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/Metadata.h>

#include <cstddef>
#include <string>
#include <vector>

namespace irscan::tuned {

/// Something that the verifier printed under a message.
using Subject = llvm::PointerUnion<const llvm::Value*, const llvm::Metadata*,
                                   const llvm::DbgRecord*, const llvm::NamedMDNode*>;

struct FailedCheck {
  std::string message;
  std::string detail; ///< the subjects, as printed
  std::vector<Subject> subjects;
  const llvm::Function* checking = nullptr; ///< null for a check of the whole module
  uint32_t left_out = 0;                    ///< see `Complaint::left_out`
};

struct VerifierRun {
  bool broken = false;
  bool broken_debug_info = false;
  std::vector<FailedCheck> complaints; ///< those that `any::ComplaintQuota` keeps
  std::string printed; ///< it stops growing once it is longer than a Transcript keeps
};

struct VerifierOptions {
  bool forgive_debug_info = false; ///< broken debug info alone does not set `broken`
  bool track_functions = false;    ///< fill in `checking`
};

VerifierRun run_verifier(llvm::Module& module, VerifierOptions options);

} // namespace irscan::tuned
