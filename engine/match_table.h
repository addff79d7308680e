// Matches a pattern against a stored table. That reads no IR, so it belongs to neither engine.
#pragma once

#include "engine/jobs.h"

namespace irscan {

MatchTableJob::Reply match_table(const MatchTableJob& job, std::string_view input);

} // namespace irscan
