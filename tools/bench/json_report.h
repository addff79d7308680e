// Google Benchmark's JSON: written with irscan's findings beside it, and read back as a baseline.
#pragma once

#include "tools/bench/results.h"

#include <string>
#include <vector>

namespace irscan {

std::string bench_json(const BenchResults& results);

/// Throws Error if the file is no such report.
std::vector<Series> read_bench_baseline(const std::string& path);

} // namespace irscan
