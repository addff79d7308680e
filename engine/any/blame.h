// Decides, from their text alone, what the verifier's complaints are about.
#pragma once

#include "engine/any/api.h"
#include "engine/jobs.h"

#include <string_view>
#include <vector>

namespace irscan::any {

/// Gives the complaints their function and callee, and in text their place. `module` is what LLVM
/// made of `bytes` without any checks, and is changed. Text must come from `with_metadata_list`.
void place_complaints(std::vector<Complaint>& complaints, LLVMModuleRef module,
                      std::string_view bytes, const ModuleForm& form);

} // namespace irscan::any
