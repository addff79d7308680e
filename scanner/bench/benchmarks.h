// Chooses the benchmarks of a run.
#pragma once

#include "scanner/bench/constructs.h"
#include "scanner/bench/examples.h"
#include "scanner/bench/shapes.h"
#include "scanner/bench/survey.h"

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace irscan {

struct Benchmark {
  std::string name;   ///< "op/add", "intrinsic/memcpy", "builtin/gcroot" or "growth/alias-chain/64"
  std::string origin; ///< the module that its example came from, if any
  uint64_t uses = 0;  ///< of its construct, in the tree
  const Shape* shape = nullptr;               ///< null for a construct
  uint32_t size = 0;                          ///< of the shape
  std::function<Timing(const Llvm&)> measure; ///< one repetition
};

struct BenchmarkChoice {
  /// Whether a name is wanted; empty for the default set. A shape is named without its size.
  std::function<bool(const std::string&)> filter;
  bool all = false;

  bool wants(const std::string& name) const { return !filter || filter(name); }
  /// Whether any opcode or intrinsic could be wanted, so that the tree must be read.
  bool wants_constructs(const ConstructKinds& kinds) const;
};

struct BenchmarkPlan {
  std::vector<Benchmark> benchmarks;
  std::vector<std::string> without_example; ///< constructs that cannot be validly repeated
};

/// `survey` is null if there is no tree.
BenchmarkPlan plan_benchmarks(const BenchmarkChoice& choice, const ConstructKinds& kinds,
                              const Survey* survey, const Limits& limits, const Progress& progress);

} // namespace irscan
