// The benchmarks' report for people: sorted tables with bars.
#pragma once

#include "support/output.h"
#include "support/terminal.h"
#include "tools/irscan/bench/results.h"

namespace irscan {

void print_bench_report(Output& output, const BenchResults& results, const Palette& palette);

} // namespace irscan
