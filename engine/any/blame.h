// Decides, from their text alone, what the verifier's complaints are about.
#pragma once

#include "engine/any/api.h"
#include "engine/jobs.h"

#include <string_view>
#include <vector>

namespace irscan::any {

/// Gives the complaints their function and callee, and their place unless `text` is empty. `module`
/// is what LLVM made of `text` without any checks, and is changed.
void place_complaints(std::vector<Complaint>& complaints, LLVMModuleRef module,
                      std::string_view text, const Reading& reading);

} // namespace irscan::any
