#include "scanner/bench/benchmarks.h"

#include "scanner/bench/builtins.h"
#include "scanner/bench/find_examples.h"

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
  benchmark.measure = [example = std::move(*example), limits] {
    return time_example(example, limits);
  };
  plan.benchmarks.push_back(std::move(benchmark));
}

void add_constructs(BenchmarkPlan& plan, const BenchmarkChoice& choice, const Survey& survey,
                    const Progress& progress) {
  std::vector<std::pair<ConstructKind, uint64_t>> kinds(survey.counts().begin(),
                                                        survey.counts().end());
  std::ranges::stable_sort(kinds, std::greater{}, [](const auto& kind) { return kind.second; });
  size_t intrinsics = 0;
  std::erase_if(kinds, [&](const auto& kind) {
    const bool is_rare = is_intrinsic(kind.first) && ++intrinsics > default_intrinsics;
    return choice.filter ? !choice.filter(name_of_construct(kind.first)) : is_rare && !choice.all;
  });
  const auto wanted = llvm::make_first_range(kinds);
  const auto examples = find_examples(survey, {wanted.begin(), wanted.end()}, progress);
  for (const auto& [kind, uses] : kinds) {
    const FoundExample& found = examples.at(kind);
    add_example(plan, {name_of_construct(kind), found.origin, uses}, found.example,
                survey.limits());
  }
}

void add_builtins(BenchmarkPlan& plan, const BenchmarkChoice& choice, const Limits& limits) {
  for (const Builtin& builtin : builtins()) {
    const std::string name = fmt::format("builtin/{}", builtin.intrinsic);
    if (!choice.wants(name))
      continue;
    const ModuleSource source{.rewritten = builtin.valid_module(), .is_rewritten = true};
    add_example(plan, {name},
                extract_example(source, {kind_of_intrinsic(builtin.intrinsic)}, limits), limits);
  }
}

void add_shapes(BenchmarkPlan& plan, const BenchmarkChoice& choice, const Limits& limits) {
  for (const Shape& shape : shapes()) {
    const std::string name = fmt::format("growth/{}", shape.name);
    const bool wants_all_sizes = choice.wants(name);
    for (const uint32_t size : shape.sizes())
      if (std::string sized = fmt::format("{}/{}", name, size);
          wants_all_sizes || choice.wants(sized))
        plan.benchmarks.push_back(
            {.name = std::move(sized), .shape = &shape, .size = size, .measure = [=, &shape] {
               return time_shape(shape, size, limits);
             }});
  }
}

} // namespace

bool BenchmarkChoice::wants_constructs() const {
  for (ConstructKind kind = 0; kind < number_of_construct_kinds(); ++kind)
    if (wants(name_of_construct(kind)))
      return true;
  return false;
}

BenchmarkPlan plan_benchmarks(const BenchmarkChoice& choice, const Survey* survey,
                              const Limits& limits, const Progress& progress) {
  BenchmarkPlan plan;
  if (survey)
    add_constructs(plan, choice, *survey, progress);
  if (!survey || choice.all || choice.filter)
    add_builtins(plan, choice, limits);
  add_shapes(plan, choice, limits);
  return plan;
}

} // namespace irscan
