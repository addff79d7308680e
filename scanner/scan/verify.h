// Verifies modules in a worker, and makes a result of whatever comes back.
#pragma once

#include "engine/jobs.h"
#include "rules/module.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

struct Verified {
  ModuleResult result; ///< without its status
  std::vector<uint32_t> facts;
  std::string table; ///< as the reply has it
};

/// `outcome` is that of a VerifyJob. Lines and columns are those of `file_bytes`. It may run jobs
/// of its own, so call it when no batch has jobs waiting.
Verified finish_verify_job(const ModuleSource& source, std::string_view file_bytes,
                           const JobOutcome& outcome, const Limits& limits);

/// Runs the job too, for one module by itself.
ModuleResult verify_alone(const ModuleSource& source, std::string_view file_bytes,
                          const Limits& limits);

/// For a job that did not return.
ModuleResult describe_end(const JobOutcome& outcome);

/// For a file that is not read because it is larger than `limits.max_size`.
ModuleResult too_large_result(uint64_t size, const Limits& limits);

} // namespace irscan
