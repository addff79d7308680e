// Picks values out of a JSON report.
#pragma once

#include "helpers/sandbox.h"

#include <string>
#include <vector>

namespace irscan::testing {

/// The value at a path such as "modules/0/line": a string as it is, anything else as JSON.
/// "missing" if there is none.
std::string json_at(const RunResult& result, std::string_view path);

/// `json_at` of `field` for each element of the array at `path`.
Words json_each(const RunResult& result, std::string_view path, std::string_view field);

} // namespace irscan::testing
