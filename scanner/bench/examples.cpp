#include "scanner/bench/examples.h"

#include "support/hash.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

namespace irscan {
namespace {

constexpr size_t most_attempts = 8;

struct Candidate {
  const SurveyedModule* module = nullptr;
  const ConstructUse* use = nullptr;
};

void keep_best(std::vector<Candidate>& candidates) {
  std::map<uint32_t, uint64_t> by_form;
  for (const Candidate& candidate : candidates)
    by_form[candidate.use->form] += candidate.use->count;
  std::ranges::stable_sort(candidates, {}, [&](const Candidate& candidate) {
    return std::pair(-int64_t(by_form[candidate.use->form]), candidate.use->smallest_function);
  });
  candidates.resize(std::min(candidates.size(), most_attempts));
}

std::map<ConstructKind, std::vector<Candidate>>
candidates_of(const Survey& survey, const std::vector<ConstructKind>& kinds) {
  std::map<ConstructKind, std::vector<Candidate>> by_kind;
  for (const ConstructKind kind : kinds)
    by_kind[kind] = {};
  for (const SurveyedModule& module : survey.modules())
    for (const ConstructUse& use : module.uses)
      if (const auto wanted = by_kind.find(use.kind); wanted != by_kind.end())
        wanted->second.push_back({&module, &use});
  for (auto& [kind, candidates] : by_kind)
    keep_best(candidates);
  return by_kind;
}

std::optional<ModuleSource> shrink_module(const ModuleSource& source,
                                          const std::vector<WantedConstruct>& wanted,
                                          const Limits& limits) {
  const JobOutcome outcome = run_job(limits, ShrinkJob{source.form(), wanted}, source.bytes());
  if (!outcome.returned())
    return std::nullopt;
  return ModuleSource{.rewritten = outcome.reply<ShrinkJob>(), .is_rewritten = true};
}

} // namespace

std::map<ConstructKind, FoundExample> find_examples(const Survey& survey,
                                                    const std::vector<ConstructKind>& kinds,
                                                    const Progress& progress) {
  const auto candidates = candidates_of(survey, kinds);
  std::map<ConstructKind, FoundExample> found;
  uint64_t done = 0;
  // Each attempt reads a module once, however many kinds want it.
  for (size_t attempt = 0; attempt < most_attempts; ++attempt) {
    std::map<const SurveyedModule*, std::vector<WantedConstruct>> by_module;
    for (const auto& [kind, ranked] : candidates)
      if (!found[kind].example && attempt < ranked.size())
        by_module[ranked[attempt].module].push_back({kind, ranked[attempt].use->form});

    for (const auto& entry : by_module)
      survey.reopen(*entry.first, [&](const ModuleSource& whole) {
        const auto& [module, wanted] = entry;
        const std::optional<ModuleSource> shrunk =
            wanted.size() > 1 ? shrink_module(whole, wanted, survey.limits()) : std::nullopt;
        const std::string origin = fmt::format("{} {:08x}", survey.origin_of(*module),
                                               uint32_t(hash_bytes(whole.bytes())));
        for (const WantedConstruct& one : wanted) {
          found[one.kind] = {cut_example(shrunk ? *shrunk : whole, one, survey.limits()), origin};
          progress(done += found[one.kind].example.has_value(), kinds.size());
        }
      });
  }
  return found;
}

std::optional<Example> cut_example(const ModuleSource& source, const WantedConstruct& wanted,
                                   const Limits& limits) {
  return run_job(limits, CutExampleJob{source.form(), wanted}, source.bytes())
      .reply_or_empty<CutExampleJob>();
}

Timing time_example(const Example& example, const Limits& limits) {
  // The modules are made anew each time: those of 11,000 examples would fill half a gigabyte.
  const JobOutcome outcome = run_job(limits.with(builtin_llvm()), RepeatExampleJob{example});
  if (!outcome.returned())
    return {.error = outcome.text};
  auto [repeated, control] = outcome.reply<RepeatExampleJob>();
  // The built-in LLVM prints this for `nocapture`, which most compilers' output has.
  static const RE2 captures(R"( captures\([a-z_:, ]*\))");
  if (limits.chosen_llvm().major_version() < 20)
    for (std::string* text : {&repeated, &control})
      RE2::GlobalReplace(text, captures, "");
  Timing timing = time_module({.control = std::move(control)}, repeated, limits);
  timing.nanoseconds /= Example::copies;
  return timing;
}

Timing time_module(const TimeVerifierJob& job, std::string_view text, const Limits& limits) {
  const JobOutcome outcome = run_job(limits, job, text);
  return outcome.returned() ? outcome.reply<TimeVerifierJob>()
                            : Timing{.error = outcome.text, .was_cut_short = true};
}

} // namespace irscan
