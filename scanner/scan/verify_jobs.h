// Chooses what a scan asks of LLVM for each module of a file. Beside the verdict that may be the
// module's disassembly and its table for `irscan match`, so that LLVM reads it only once.
#pragma once

#include "scanner/inputs/find_modules.h"

#include <optional>
#include <span>
#include <vector>

namespace irscan {

/// One job for each of the file's modules, which points into `input`. `block_size` is that of the
/// index, if one is written. A file of less than a block gets no tables: parsing it is quick, and
/// its facts mostly rule it out.
std::vector<VerifyJob> plan_verify_jobs(const Input& input, const FileModules& modules,
                                        std::optional<size_t> block_size);

/// Leaves each outcome of those jobs with the verdict of a job that asks for no more. It may run
/// such jobs.
void settle_verdicts(std::span<const ModuleSource> sources, std::span<const VerifyJob> jobs,
                     std::span<JobOutcome> outcomes, const Limits& limits);

} // namespace irscan
