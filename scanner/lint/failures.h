// The lints about tests that pass on any failure: commands under `not`, and tests marked XFAIL.
#pragma once

#include "engine/jobs.h"
#include "rules/lint/finding.h"
#include "rules/lit/lit_test.h"

#include <span>
#include <string_view>
#include <vector>

namespace irscan {

/// `modules` are those of `test`. It verifies the few that it needs, in jobs of its own.
void lint_failures(const LitTest& test, std::span<const ModuleSource> modules,
                   std::string_view text, const Limits& limits, std::vector<Finding>& findings);

} // namespace irscan
