// The names of LLVM's intrinsics. Only the engine knows them, so a scan leaves them in the index,
// from which a search takes them without starting a worker.
#pragma once

#include "engine/jobs.h"
#include "index/lex/intrinsics.h"
#include "index/store/index.h"

#include <string>

namespace irscan {

/// They last as long as the process. The first call for an LLVM takes them from `index` if this
/// LLVM wrote that, and else runs a job; it throws Error if it cannot.
IntrinsicNames intrinsic_names(const Limits& limits, const Index* index = nullptr);

/// What the next index is to hold as its `Index::intrinsics`.
std::string intrinsics_to_store(const Limits& limits, const Index* index);

} // namespace irscan
