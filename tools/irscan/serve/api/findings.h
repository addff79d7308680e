// The JSON for what a scan found, which several routes share.
#pragma once

#include "rules/module.h"
#include "tools/irscan/serve/api/call.h"

namespace irscan {

/// Writes `part`, `variant`, `verdict`, `status` and `reason`.
void write_module(Json& json, const ModuleResult& module);

void write_diagnostic(Json& json, const Diagnostic& diagnostic);

/// What `irscan lint` would find in `file`, as warnings whose hints are its fixes.
std::vector<Diagnostic> lint_findings(const Call& call, const ScannedFile& file);

} // namespace irscan
