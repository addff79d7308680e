// Samples name the family wherever its functions kept their symbols. The other checks were inlined
// into the verifier's loops, and are estimated: each construct is timed and sampled alone, which
// gives the nanoseconds that it spends in those loops, and that is multiplied by its count.
#include "scanner/bench/profile.h"

#include "scanner/bench/attribution.h"
#include "scanner/bench/examples.h"

#include <cmath>
#include <numeric>

namespace irscan {
namespace {

constexpr size_t places_shown = 10;
constexpr size_t most_modules_retimed = 200;
/// Rarer constructs are not worth the time that it takes to calibrate them.
constexpr double least_share_of_constructs = 0.001;

using FamilyTimes = std::array<double, family_names.size()>;

struct Tally {
  FamilyTimes named{};
  double inlined = 0;
  uint64_t samples = 0;

  void add(const Samples& taken, const Attributor& attributor) {
    for (const Stack& stack : taken.stacks) {
      const Attribution found = attributor.attribute(stack);
      if (!found.in_verifier)
        continue;
      (found.family ? named[size_t(*found.family)] : inlined) += taken.nanoseconds_each;
      ++samples;
    }
  }
  double total() const { return std::reduce(named.begin(), named.end(), inlined); }
};

/// The nanoseconds that one construct spends in the verifier's loops, and in the checks that every
/// instruction gets.
std::pair<double, double> calibrate(const Example& example, const Attributor& attributor,
                                    const Limits& limits) {
  Tally tally;
  tally.add(run_job(limits, SampleExampleJob{example}).reply_or_empty<SampleExampleJob>(),
            attributor);
  if (tally.samples == 0)
    return {};
  const double scale = std::max(0.0, time_example(example, limits).nanoseconds) / tally.total();
  return {tally.inlined * scale, tally.named[size_t(Family::instructions)] * scale};
}

FamilyTimes estimate_inlined(const Survey& survey, const ConstructKinds& kinds,
                             const Attributor& attributor, const Tally& sampled) {
  std::map<ConstructKind, uint64_t> counts;
  uint64_t total = 0;
  for (const auto& [kind, count] : survey.counts()) {
    counts[kinds.inlined_kind_of(kind)] += count;
    total += count;
  }
  std::vector<ConstructKind> common;
  for (const auto& [kind, count] : counts)
    if (double(count) >= least_share_of_constructs * double(total))
      common.push_back(kind);
  FamilyTimes nanoseconds{};
  double predicted = 0;
  for (const auto& [kind, found] : find_examples(survey, common, [](uint64_t, uint64_t) {}))
    if (found.example) {
      const auto [inlined, general] = calibrate(*found.example, attributor, survey.limits());
      nanoseconds[size_t(kinds.inlined_family_of(kind))] += double(counts[kind]) * inlined;
      predicted += double(counts[kind]) * general;
    }
  // A construct that is repeated runs faster than one among others, and the machine's speed may
  // have changed since the survey. The one family that is known both ways tells by how much.
  if (predicted > 0)
    for (double& time : nanoseconds)
      time *= std::clamp(sampled.named[size_t(Family::instructions)] / predicted, 0.5, 3.0);
  return nanoseconds;
}

void add_families(Profile& profile, const Survey& survey, const ConstructKinds& kinds) {
  const Attributor attributor;
  Tally tally;
  for (const SurveyedModule& module : survey.modules())
    tally.add(module.samples, attributor);
  profile.has_symbols = attributor.has_symbols();
  profile.samples = tally.samples;
  if (tally.samples == 0)
    return;

  // An estimate cannot explain more than the samples left open.
  const auto estimates = estimate_inlined(survey, kinds, attributor, tally);
  const double claimed = std::reduce(estimates.begin(), estimates.end());
  const double scale = (claimed > tally.inlined ? tally.inlined / claimed : 1) / tally.total();
  for (size_t i = 0; i < family_names.size(); ++i) {
    const FamilyShare share{Family(i), tally.named[i] / tally.total(), estimates[i] * scale};
    profile.sampled += share.sampled;
    profile.estimated += share.estimated;
    if (share.total() > 0)
      profile.families.push_back(share);
  }
  std::ranges::stable_sort(profile.families, std::greater{}, &FamilyShare::total);
}

void keep_slowest(std::vector<SlowPlace>& places) {
  std::ranges::stable_sort(places, std::greater{}, &SlowPlace::nanoseconds);
  places.resize(std::min(places.size(), places_shown));
}

/// One timing of a module may be an outlier, so the slowest are timed again. No function is slower
/// than its module, which tells when to stop.
void add_slowest(Profile& profile, const Survey& survey) {
  std::vector<const SurveyedModule*> modules;
  for (const SurveyedModule& module : survey.modules())
    modules.push_back(&module);
  std::ranges::stable_sort(modules, std::greater{}, &SurveyedModule::verify_nanoseconds);
  modules.resize(std::min(modules.size(), most_modules_retimed));

  for (const SurveyedModule* module : modules) {
    if (profile.slowest_functions.size() == places_shown &&
        profile.slowest_modules.size() == places_shown &&
        module->verify_nanoseconds < std::min(profile.slowest_functions.back().nanoseconds,
                                              profile.slowest_modules.back().nanoseconds))
      break;
    survey.reopen(*module, [&](const ModuleSource& source) {
      const JobOutcome outcome =
          run_job(survey.limits(), TimeFunctionsJob{source.form()}, source.bytes());
      for (const auto& [function, nanoseconds] : outcome.reply_or_empty<TimeFunctionsJob>())
        (function.empty() ? profile.slowest_modules : profile.slowest_functions)
            .push_back({module->name, function, nanoseconds});
    });
    keep_slowest(profile.slowest_modules);
    keep_slowest(profile.slowest_functions);
  }
}

} // namespace

Profile make_profile(const Survey& survey, const ConstructKinds& kinds) {
  Profile profile{.modules = survey.modules().size(), .invalid_modules = survey.invalid_modules()};
  for (const SurveyedModule& module : survey.modules()) {
    profile.parse_nanoseconds += module.parse_nanoseconds;
    profile.verify_nanoseconds += module.verify_nanoseconds;
  }
  add_families(profile, survey, kinds);
  add_slowest(profile, survey);
  return profile;
}

} // namespace irscan
