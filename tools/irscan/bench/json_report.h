// Google Benchmark's JSON, with irscan's findings beside it.
#pragma once

#include "tools/irscan/bench/results.h"

#include <string>

namespace irscan {

std::string bench_json(const BenchResults& results);

} // namespace irscan
