// Has Google Benchmark repeat and interleave the benchmarks, and write their report.
#pragma once

#include "tools/irscan/bench/report.h"

#include <cstdint>
#include <vector>

namespace irscan {

/// Fills in all but the profile and the comparison with a baseline. With two chosen LLVMs, it times
/// them in turns. Call it once in a process.
BenchResults run_benchmarks(std::vector<Benchmark> benchmarks, uint32_t repetitions,
                            const Progress& progress);

} // namespace irscan
