// The tuned engine: the built-in LLVM, made faster and more exact by reaching into it.
//
// The linker routes some of LLVM's calls through this folder; cmake/hooks.cmake lists them. Each
// hook rests on the insides of a release, so the folder is compiled only for releases that it was
// tested with, and a worker tries the hooks on a small module before it relies on them. Until then,
// and whenever the other engine runs, no hook changes what LLVM does, and the arena is not used.
#pragma once

#include "engine/engine.h"

namespace llvm {
class LLVMContext;
}

namespace irscan::tuned {

/// Runs the self-test. If that passes, jobs load their modules through this engine from now on.
bool start(bool in_worker);

/// A job's memory is an arena that is thrown away whole, so that no module need be torn down.
extern const MemoryGuard memory_guard;

/// True inside a job in a worker: destructors that only free memory are then wasted work.
bool job_memory_is_discarded();

/// A new context, which the caller owns. A job's first one is copied from a snapshot.
llvm::LLVMContext* take_fresh_context();

/// Whether common tokens skip LLVM's lexer.
extern constinit bool takes_lexer_shortcut;

} // namespace irscan::tuned
