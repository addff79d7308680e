// Decides which benchmarks differ between two LLVMs that are timed in turns.
//
// The two times of a pair are taken within milliseconds, so the machine's speed cancels out of
// their ratio. The run's own repetitions only pick the suspects. Those are then timed again, and a
// sign test on just the new pairs decides, so that the luck which made one a suspect does not
// count.
#pragma once

#include "scanner/bench/benchmarks.h"
#include "scanner/bench/comparison.h"

#include <span>

namespace irscan {

struct LlvmPair {
  const Llvm& before;
  const Llvm& after;
};

/// Adds one time to each series, or else returns the timing that failed. Which LLVM goes first
/// alternates.
Timing time_in_turns(const Benchmark& benchmark, LlvmPair llvms, Series& before, Series& after);

struct PairedSeries {
  const Benchmark* benchmark = nullptr;
  Series before;
  Series after;
};

Comparison compare_in_turns(std::span<const PairedSeries> run, LlvmPair llvms,
                            const Progress& progress);

} // namespace irscan
