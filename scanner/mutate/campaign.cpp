// The search goes in rounds of tasks. A task has one uncovered check in view. It takes a seed with
// a feature that the check mentions, or one whose mutants have reached the checks around it, and
// verifies some hundred mutants of that. Whatever check they reach counts.
//
// A task depends only on its number and on what earlier rounds found, and findings are taken in the
// order of the tasks. So neither the number of threads nor their speed changes the result.
#include "scanner/mutate/campaign.h"

#include "scanner/inputs/intrinsic_names.h"
#include "scanner/mutate/aim.h"
#include "scanner/mutate/mutator.h"
#include "scanner/reduce/reduce_failure.h"
#include "scanner/scan/verify.h"
#include "support/hash.h"
#include "support/terminal.h"
#include "support/text.h"

#include <fmt/format.h>
#include <llvm/ADT/StringSet.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <forward_list>
#include <map>
#include <mutex>
#include <set>
#include <unordered_set>

namespace irscan::mutate {

using namespace edit;

namespace {

constexpr size_t tries_in_a_batch = 50;
constexpr size_t batches_in_a_task = 4;
constexpr size_t tasks_in_a_round = tries_in_a_round / tries_in_a_batch / batches_in_a_task;
constexpr size_t most_crashes_reduced = 40;

using Sites = std::vector<uint32_t>;

struct SeedId {
  uint32_t feature = 0;
  uint32_t use = 0;
  bool keeps_context = false;

  auto operator<=>(const SeedId&) const = default;
};

struct Task {
  uint64_t random_seed = 0;
  uint32_t site = 0;
  SeedId seed;
  std::optional<SeedId> other;

  // What it found.
  std::map<Sites, reduce::Reduced> hits;
  std::set<uint32_t> reached; ///< covered ones too
  std::optional<reduce::Reduced> crash;
  bool has_hung = false;
};

class Campaign {
public:
  Campaign(const ScanResult& scan, const ScanOptions& scan_options, const Catalogue& catalogue,
           const CampaignOptions& options)
      : options_(options), sites_(catalogue.sites), trial_{.limits = scan_options.limits},
        intrinsics_(intrinsic_names(scan_options.limits)), finders_(SiteFinder(sites_)),
        random_(options.seed), seeds_that_reach_(sites_.size()) {
    // No mutant is large, so one that takes a second hangs, and one that takes much memory runs
    // away.
    trial_.limits.timeout_seconds = std::min(trial_.limits.timeout_seconds, 2.0);
    trial_.limits.max_memory = std::min<uint64_t>(trial_.limits.max_memory, 512 << 20);
    if (!trusts_llvm_as_)
      notice(
          fmt::format("{} crashes or hangs on an empty module, so the tests are not tried with it",
                      own_tool(trial_.limits.chosen_llvm(), "llvm-as")));
    std::vector<llvm::StringMap<uint32_t>> mentions;
    llvm::StringSet<> mentioned;
    for (const CatalogueSite& site : sites_) {
      coverage_.push_back(site.coverage);
      for (const auto& mention : mentions.emplace_back(mentions_in(site)))
        mentioned.insert(mention.getKey());
    }
    // There are thousands of intrinsics and strings, of which the verifier knows few by name.
    features_ = find_features(scan, scan_options, intrinsics_, [&](std::string_view name) {
      return (!name.starts_with('"') && !name.starts_with("llvm.")) ||
             mentioned.contains(bare_name(name));
    });
    if (features_.empty())
      throw Error("the tree has no valid module under 2 MB to make mutants of");
    std::vector<std::string_view> names;
    for (const Feature& feature : features_) {
      names.push_back(feature.name);
      for (const FeatureUse& use : feature.uses)
        vocabulary_.learn(use.statement);
    }
    aims_ = take_aim(mentions, names);
  }

  /// False if no check is left.
  bool run_round() {
    Sites open;
    for (uint32_t site = 0; site < sites_.size(); ++site)
      if (coverage_[site] == Coverage::uncovered)
        open.push_back(site);
    if (open.empty())
      return false;
    std::vector<Task> tasks(tasks_in_a_round);
    for (Task& task : tasks)
      plan(task, random_.one_of(open));
    tbb::parallel_for(
        size_t{0}, tasks.size(), [&](size_t task) { run(tasks[task]); }, tbb::simple_partitioner());
    take_findings(tasks);
    return true;
  }

  void finish() {
    for (const auto& [sites, tests] : second_best_)
      report_shortest(sites, tests);
  }

private:
  SeedId seed_for(uint32_t site) {
    const Aim& aim = aims_[site];
    const uint32_t feature = aim.features.empty() || random_.percent(15)
                                 ? random_.below(features_.size())
                                 : aim.features[random_.weighted(aim.weights)];
    return {feature, uint32_t(random_.below(features_[feature].uses.size())), random_.percent(40)};
  }

  void plan(Task& task, uint32_t site) {
    constexpr uint32_t farthest_neighbour = 4;
    task = {random_.below(UINT64_MAX), site, seed_for(site)};
    const uint32_t neighbour =
        site + random_.below(2 * farthest_neighbour + 1) - farthest_neighbour;
    if (neighbour < sites_.size() && !seeds_that_reach_[neighbour].empty() && random_.percent(50))
      task.seed = random_.one_of(seeds_that_reach_[neighbour]);
    if (random_.percent(35))
      task.other = random_.percent(20) ? task.seed : seed_for(site);
    while (hanging_seeds_.contains(task.seed) && random_.percent(90))
      task.seed = seed_for(site);
  }

  const std::optional<Draft>& seed(const SeedId& id) {
    std::unique_lock lock(mutex_);
    auto& [once, draft] = seeds_[id];
    lock.unlock();
    std::call_once(once, [&, &draft = draft] {
      use_fresh_worker(trial_.limits);
      draft = make_seed(features_[id.feature].uses[id.use], id.keeps_context, trial_.limits);
    });
    return draft;
  }

  void run(Task& task) {
    if (!seed(task.seed))
      return;
    Random random(task.random_seed);
    Vocabulary aimed;
    const Aim& aim = aims_[task.site];
    for (size_t count = 0; count < 4 && !aim.features.empty(); ++count)
      aimed.learn(
          random.one_of(features_[aim.features[random.weighted(aim.weights)]].uses).statement);
    const JoinedSeeds start = task.other && seed(*task.other)
                                  ? join_seeds(*seed(task.seed), *seed(*task.other))
                                  : JoinedSeeds{*seed(task.seed)};
    std::forward_list<std::string> parents;
    std::optional<Mutator> mutator(std::in_place, start, vocabulary_, aimed, random);
    std::unordered_set<uint64_t> tried;
    llvm::StringSet<> looked_at;
    Limits limits = trial_.limits;
    limits.confirms_crashes = false;
    use_fresh_worker(limits);
    for (size_t number = 0; number < batches_in_a_task && !task.has_hung; ++number) {
      std::vector<std::string> mutants;
      std::vector<JobOutcome> outcomes;
      {
        JobBatch batch(limits);
        for (size_t count = 0; count < tries_in_a_batch; ++count)
          if (std::string text = mutator->next().print().text;
              tried.insert(hash_bytes(text)).second)
            batch.add(VerifyJob{}, mutants.emplace_back(std::move(text)));
        outcomes = batch.run();
      }
      std::vector<size_t> valid;
      for (size_t mutant = 0; mutant < mutants.size(); ++mutant)
        if (look_at(mutants[mutant], outcomes[mutant], task, looked_at))
          valid.push_back(mutant);
      // Some checks lie several valid edits away from any seed.
      if (!valid.empty() && random.percent(50))
        if (Draft next(parents.emplace_front(mutants[random.one_of(valid)]));
            next.size() == start.draft.size()) {
          next.statements[*start.draft.focus()].is_focus = true;
          mutator.emplace(JoinedSeeds{std::move(next), start.other_focus}, vocabulary_, aimed,
                          random);
        }
    }
  }

  /// Returns whether the mutant is valid.
  bool look_at(const std::string& mutant, const JobOutcome& outcome, Task& task,
               llvm::StringSet<>& looked_at) {
    task.has_hung |= outcome.met_limit();
    if (outcome.end == JobOutcome::End::fatal && !task.crash) {
      const ModuleResult result = describe_end(outcome);
      task.crash = {mutant, {result.verdict, result.diagnostics}, result.diagnostics.front()};
    }
    if (!outcome.returned())
      return false;
    const auto reply = outcome.reply<VerifyJob>();
    bool is_promising = false;
    for (const Complaint& complaint : reply.complaints) {
      if (complaint.kind != Complaint::Kind::verifier)
        continue;
      const Sites& alike = finders_.local().with_message(complaint.message);
      if (alike.size() == 1)
        task.reached.insert(alike[0]);
      // The kind of node, or the intrinsic, may tell the sites apart; finding out is slow.
      const std::string_view first_value = rest_of_line(complaint.detail, 0);
      const size_t subject =
          std::min({first_value.find("!DI"), first_value.find("@llvm."), first_value.size()});
      std::string_view rest = first_value.substr(subject);
      is_promising |=
          std::ranges::any_of(
              alike, [&](uint32_t site) { return coverage_[site] != Coverage::covered; }) &&
          looked_at.insert(complaint.message + std::string(take_until(rest, '('))).second;
    }
    if (is_promising) {
      const reduce::Failure failure = reduce::failure_of(mutant, trial_, /*wants_places=*/true);
      for (const Diagnostic& error : failure.errors)
        if (Sites sites = finders_.local().find(error);
            failure.verdict < Verdict::parse_error && is_news(sites))
          task.hits.try_emplace(std::move(sites), reduce::Reduced{mutant, failure, error});
    }
    return reply.complaints.empty();
  }

  bool is_news(const Sites& sites) const {
    const Coverage gained = sites.size() == 1 ? Coverage::covered : Coverage::ambiguous;
    return std::ranges::any_of(sites, [&](uint32_t site) { return coverage_[site] < gained; });
  }

  void take_findings(std::vector<Task>& tasks) {
    constexpr size_t most_seeds_for_a_site = 8;
    std::map<Sites, reduce::Reduced> hits;
    for (Task& task : tasks) {
      for (const uint32_t site : task.reached)
        if (std::vector<SeedId>& seeds = seeds_that_reach_[site];
            seeds.size() < most_seeds_for_a_site)
          seeds.push_back(task.seed);
        else
          seeds[task.random_seed % seeds.size()] = task.seed;
      if (task.has_hung)
        hanging_seeds_.insert(task.seed);
      for (auto& [sites, hit] : task.hits)
        if (auto [kept, is_first] = hits.try_emplace(sites, hit);
            hit.failure.errors.size() < kept->second.failure.errors.size())
          kept->second = std::move(hit);
    }
    std::vector<std::pair<Sites, reduce::Reduced>> found(hits.begin(), hits.end());
    // One crash in a round leaves most of the time to the search.
    for (Task& task : tasks)
      if (task.crash && !is_known_crash(*task.crash) &&
          crashes_reduced_.size() < most_crashes_reduced &&
          crashes_reduced_.emplace(task.crash->error.rule, task.seed.feature).second) {
        found.emplace_back(Sites(), std::move(*task.crash));
        break;
      }
    tbb::parallel_for(
        size_t{0}, found.size(),
        [&](size_t number) { shrink(found[number].first, found[number].second); },
        tbb::simple_partitioner());
    for (auto& [sites, reduced] : found)
      if (!reduced.text.empty())
        sites.empty() ? report_crash(reduced) : offer_test(sites, reduced);
  }

  /// Leaves no text if the failure does not recur.
  void shrink(const Sites& sites, reduce::Reduced& found) {
    reduce::Trial quick = trial_;
    quick.limits.confirms_crashes = false;
    reduce::ReduceOptions options;
    if (!sites.empty())
      options.is_wanted = [&](const Diagnostic& error) {
        return finders_.local().find(error) == sites;
      };
    use_fresh_worker(trial_.limits);
    const auto reduced = reduce::reduce_failure(found, quick, options);
    const auto again = reduced ? reduce::confirmed(*reduced, trial_) : std::nullopt;
    const bool recurs = again && again->failure.verdict == reduced->failure.verdict;
    found = recurs ? *reduced : reduce::Reduced();
  }

  /// Crashes have no message to tell them apart by, so the intrinsics and metadata in them must do.
  std::set<std::string> subjects_of(const reduce::Reduced& crash) const {
    std::set<std::string> subjects = {crash.error.rule};
    for (const Statement& statement : Draft(crash.text).statements)
      for_each_feature(statement, intrinsics_, [&](std::string_view name) {
        if ((name.starts_with('!') && !name.ends_with(':')) || name.starts_with(intrinsic_prefix))
          subjects.emplace(name);
      });
    return subjects;
  }

  bool is_known_crash(const reduce::Reduced& crash) const {
    const std::set<std::string> subjects = subjects_of(crash);
    return std::ranges::any_of(crashes_reported_, [&](const std::set<std::string>& known) {
      return known.size() > 1 ? std::ranges::includes(subjects, known) : subjects == known;
    });
  }

  void report_crash(const reduce::Reduced& crash) {
    if (is_known_crash(crash))
      return;
    FoundTest test{crash.as_test(trial_), crash.error};
    for (const std::string& subject : crashes_reported_.emplace_back(subjects_of(crash)))
      if (subject != crash.error.rule)
        append_item(test.subject, " ", subject);
    options_.on_crash(std::move(test));
  }

  /// One that breaks other rules too waits a while for a better one.
  void offer_test(const Sites& sites, const reduce::Reduced& test) {
    constexpr size_t patience = 3;
    if (trusts_llvm_as_ && !test.failure.aborts &&
        crashes_llvm_as(trial_.limits.chosen_llvm(), test.text))
      return notice(
          fmt::format("dropped a test of {}, since llvm-as crashes on it", test.error.rule));
    if (std::ranges::count(test.failure.errors, test.error.rule, &Diagnostic::rule) ==
        std::ssize(test.failure.errors))
      return report_test(sites, test);
    std::vector<reduce::Reduced>& waiting = second_best_[sites];
    waiting.push_back(test);
    if (waiting.size() > patience)
      report_shortest(sites, waiting);
  }

  void report_shortest(const Sites& sites, const std::vector<reduce::Reduced>& tests) {
    report_test(sites, std::ranges::min(tests, {}, [](auto& one) { return one.text.size(); }));
  }

  void report_test(const Sites& sites, const reduce::Reduced& test) {
    if (!is_news(sites))
      return;
    for (const uint32_t site : sites)
      coverage_[site] =
          std::max(coverage_[site], sites.size() == 1 ? Coverage::covered : Coverage::ambiguous);
    options_.on_test({test.as_test(trial_), test.error, "", sites});
  }

  const CampaignOptions& options_;
  const std::vector<CatalogueSite>& sites_;
  reduce::Trial trial_;
  bool trusts_llvm_as_ = !crashes_llvm_as(trial_.limits.chosen_llvm(), "");
  IntrinsicNames intrinsics_;
  tbb::enumerable_thread_specific<SiteFinder> finders_;
  std::vector<Feature> features_;
  Vocabulary vocabulary_;
  std::vector<Aim> aims_;

  std::mutex mutex_; ///< for `seeds_`
  std::map<SeedId, std::pair<std::once_flag, std::optional<Draft>>> seeds_;

  // These change only between rounds.
  Random random_;
  std::vector<Coverage> coverage_;
  std::vector<std::vector<SeedId>> seeds_that_reach_;
  std::set<SeedId> hanging_seeds_;
  std::set<std::pair<std::string, uint32_t>> crashes_reduced_; ///< by rule and feature
  std::vector<std::set<std::string>> crashes_reported_;
  std::map<Sites, std::vector<reduce::Reduced>> second_best_;
};

} // namespace

uint64_t run_campaign(const ScanResult& scan, const ScanOptions& scan_options,
                      const Catalogue& catalogue, const CampaignOptions& options) {
  Campaign campaign(scan, scan_options, catalogue, options);
  uint64_t tries = 0;
  while (options.goes_on(tries) && campaign.run_round())
    tries += tries_in_a_round;
  campaign.finish();
  return tries;
}

} // namespace irscan::mutate
