#include "scanner/bench/benchmarks.h"

#include "scanner/bench/builtins.h"
#include "scanner/bench/examples.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace irscan {
namespace {

constexpr size_t default_intrinsics = 100;

void add_example(BenchmarkPlan& plan, Benchmark benchmark, std::optional<Example> example,
                 const Limits& limits) {
  if (!example) {
    plan.without_example.push_back(benchmark.name);
    return;
  }
  benchmark.measure = [example = std::move(*example), limits](const Llvm& llvm) {
    return time_example(example, limits.with(llvm));
  };
  plan.benchmarks.push_back(std::move(benchmark));
}

void add_constructs(BenchmarkPlan& plan, const BenchmarkChoice& choice, const ConstructKinds& kinds,
                    const Survey& survey, const Progress& progress) {
  std::vector<std::pair<ConstructKind, uint64_t>> counts(survey.counts().begin(),
                                                         survey.counts().end());
  std::ranges::stable_sort(counts, std::greater{}, [](const auto& kind) { return kind.second; });
  size_t intrinsics = 0;
  std::erase_if(counts, [&](const auto& kind) {
    const bool is_rare = kinds.is_intrinsic(kind.first) && ++intrinsics > default_intrinsics;
    return choice.filter ? !choice.filter(kinds.names()[kind.first]) : is_rare && !choice.all;
  });
  const auto wanted = llvm::make_first_range(counts);
  const auto examples = find_examples(survey, {wanted.begin(), wanted.end()}, progress);
  for (const auto& [kind, uses] : counts) {
    const FoundExample& found = examples.at(kind);
    add_example(plan, {kinds.names()[kind], found.origin, uses}, found.example, survey.limits());
  }
}

void add_builtins(BenchmarkPlan& plan, const BenchmarkChoice& choice, const ConstructKinds& kinds,
                  const Limits& limits) {
  for (const Builtin& builtin : builtins()) {
    const std::string name = fmt::format("builtin/{}", builtin.intrinsic);
    if (!choice.wants(name))
      continue;
    const ModuleSource source{.rewritten = builtin.valid_module(), .is_rewritten = true};
    add_example(
        plan, {name},
        cut_example(source, {kinds.named(fmt::format("intrinsic/{}", builtin.intrinsic))}, limits),
        limits);
  }
}

void add_shapes(BenchmarkPlan& plan, const BenchmarkChoice& choice, const Limits& limits) {
  for (const Shape& shape : shapes()) {
    const std::string name = fmt::format("growth/{}", shape.name);
    const bool wants_all_sizes = choice.wants(name);
    for (const uint32_t size : shape.sizes())
      if (std::string sized = fmt::format("{}/{}", name, size);
          wants_all_sizes || choice.wants(sized))
        plan.benchmarks.push_back({.name = std::move(sized),
                                   .shape = &shape,
                                   .size = size,
                                   .measure = [=, &shape](const Llvm& llvm) {
                                     return time_module({shape.by_function()},
                                                        shape.module_of_size(size),
                                                        limits.with(llvm));
                                   }});
  }
}

} // namespace

bool BenchmarkChoice::wants_constructs(const ConstructKinds& kinds) const {
  return std::ranges::any_of(kinds.names(), [&](const std::string& name) { return wants(name); });
}

BenchmarkPlan plan_benchmarks(const BenchmarkChoice& choice, const ConstructKinds& kinds,
                              const Survey* survey, const Limits& limits,
                              const Progress& progress) {
  BenchmarkPlan plan;
  if (survey)
    add_constructs(plan, choice, kinds, *survey, progress);
  if (!kinds.names().empty() && (!survey || choice.all || choice.filter))
    add_builtins(plan, choice, kinds, limits);
  add_shapes(plan, choice, limits);
  return plan;
}

} // namespace irscan
