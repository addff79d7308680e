// Keeps `-o` from overwriting what a command reads. Each function throws Error if it would, by
// whatever name or link.
#pragma once

#include "scanner/tree/workspace.h"

#include <string>
#include <string_view>

namespace irscan {

/// `role` says what `input` is to the command, as in "the verifier's source".
void protect_file(const std::string& output, const std::string& input, std::string_view role);

/// A JSON report may replace the baseline, since that is how a baseline is brought up to date.
void protect_baseline(const std::string& output, std::string_view format,
                      const std::string& baseline);

/// Protects each file that is named as a PATH, and the modules, logs, tests and sources beneath
/// the roots. Other files there are not protected, since one may be the last run's report.
void protect_inputs(const std::string& output, const Workspace& workspace);

} // namespace irscan
