// Finds the checks that must match, and want IR that LLVM never prints.
#pragma once

#include "engine/jobs.h"
#include "rules/lint/finding.h"
#include "rules/lint/negative_checks.h"

#include <string_view>
#include <vector>

namespace irscan {

/// `shown_path` goes into the command that regenerates the checks. It runs jobs of its own.
void find_stale_checks(std::string_view text, const CheckedOutputs& outputs,
                       std::string_view shown_path, const Limits& limits,
                       std::vector<Finding>& findings);

} // namespace irscan
