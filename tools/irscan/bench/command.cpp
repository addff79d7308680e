// irscan bench: measures what the verifier's rules cost.
#include "tools/irscan/commands.h"

#include "scanner/bench/guarded.h"
#include "scanner/rules/coverage.h"
#include "support/text.h"
#include "tools/irscan/bench/report.h"
#include "tools/irscan/bench/runner.h"
#include "tools/irscan/common_flags.h"
#include "tools/irscan/progress.h"
#include "tools/irscan/reports/baseline.h"
#include "tools/irscan/reports/destination.h"

#include <fmt/ranges.h>
#include <re2/re2.h>

#include <algorithm>

namespace irscan {
namespace {

constexpr const char* profile_name = "profile";

/// A stage's progress bar, which lasts as long as the returned function does.
Progress progress_of(std::string stage) {
  return [bar = std::make_shared<ProgressBar>(std::move(stage))](uint64_t done, uint64_t total) {
    bar->update(done, total);
  };
}

std::function<bool(const std::string&)> filter_of(const std::string& pattern) {
  const auto regex = std::make_shared<RE2>(pattern, RE2::Quiet);
  if (!regex->ok())
    throw Error(fmt::format("--filter: {}", regex->error()));
  return [regex](const std::string& name) { return RE2::PartialMatch(name, *regex); };
}

/// For a rule that guards no construct, the profile tells what its family costs.
std::function<bool(const std::string&)> filter_for_rule(const std::string& id,
                                                        const std::string& source,
                                                        const ScanOptions& options,
                                                        const ConstructKinds& kinds) {
  const Catalogue catalogue = catalogue_of(scan_with_progress(options), source, options.limits);
  const CatalogueRule rule = rule_named(catalogue, id);
  if (!rule.id.starts_with("verifier/"))
    throw Error(rule.id + " is no rule of the verifier, which is all that bench times");
  std::set<std::string> names = benchmarks_for(rule, catalogue, kinds);
  if (names.empty() && !first_llvm().is_builtin())
    throw Error(
        rule.id +
        " guards nothing that can be timed by itself, and only the built-in LLVM has a profile");
  if (names.empty()) {
    notice(fmt::format(
        "{} guards nothing that can be timed by itself; the profile has the cost of {}", rule.id,
        rule.sites.empty()
            ? "each family of rules"
            : fmt::format("its family, '{}'", name_of(catalogue.sites[rule.sites[0]].family))));
    names.insert(profile_name);
  } else {
    notice(fmt::format("{} guards {}", rule.id, fmt::join(names, ", ")));
  }
  return [names](std::string_view name) {
    return names.contains(consume(name, "builtin/") ? "intrinsic/" + std::string(name)
                                                    : std::string(name));
  };
}

Comparison compare_with(const std::vector<Series>& baseline, const BenchResults& results) {
  std::vector<Series> now;
  now.reserve(results.measured.size());
  for (const MeasuredBenchmark& measured : results.measured)
    now.push_back(measured.series);
  return compare_runs(baseline, now);
}

/// An old LLVM may read hardly any example, so past a few they are only counted.
void report_untimed(const std::vector<MeasuredBenchmark>& all) {
  constexpr size_t most_named = 10;
  size_t count = 0;
  for (const MeasuredBenchmark& measured : all)
    if (!measured.error.empty() && ++count <= most_named)
      notice(fmt::format("{} is not timed: {}", measured.series.name, measured.error));
  if (count > most_named)
    notice(fmt::format("nor are {} more; the JSON report says why", count - most_named));
}

} // namespace

int bench_command(CommandLine& line) {
  WorkspaceOptions workspace_options;
  BenchmarkChoice choice;
  Limits limits;
  std::string filter;
  std::string rule;
  std::string source;
  std::string baseline_path;
  std::string report = "text";
  std::string output_path;
  uint32_t repetitions = 20;
  line.list("PATH", workspace_options.paths, "PATH",
            "Folders or files; by default every root of the index, or else built-in examples");
  line.text("--filter", filter, "REGEX", "Run the benchmarks whose names match, rare ones too");
  line.text("--rule", rule, "ID", "Time the constructs that this rule of the verifier guards");
  line.path("--source", source, "Verifier.cpp",
            "For --rule: the verifier's source, as for 'irscan rules'");
  line.flag("--all", choice.all, "Time every intrinsic in the tree, not just the 100 most used");
  line.number("--repetitions", repetitions, 1, 1000,
              "How often to run each benchmark (default: 20)");
  line.path("--baseline", baseline_path, "OLD.json", "Compare with an earlier JSON report");
  line.choice("--report", report, {"text", "json"}, "The report's format");
  line.path("-o,--output", output_path, "FILE", "Write the report to FILE");
  add_selection_flags(line, workspace_options.selection);
  add_limit_flags(line, limits);
  CommonFlags common(line, workspace_options, Llvms::several);
  line.footer("Names: profile, op/add, intrinsic/memcpy, function/define, builtin/gcroot,\n"
              "growth/alias-chain.\n\n"
              "Exit code: 1 if a benchmark is slower than in the baseline, or with the second\n"
              "--llvm than with the first; 2 on a usage error or an unreadable file.\n\n"
              "Examples:\n"
              "  irscan bench llvm/test\n"
              "  irscan bench llvm/test --filter 'profile|masked'\n"
              "  irscan bench llvm/test --rule masked-load-alignment-must-be-a-power-of-2\n"
              "  irscan bench llvm/test --report=json -o old.json\n"
              "  irscan bench llvm/test --baseline old.json\n"
              "  irscan bench llvm/test --llvm old-build --llvm build");
  line.parse();
  common.apply();
  const auto llvms = chosen_llvms();
  if (llvms.size() > 2 || (llvms.size() == 2 && line.given("--baseline")))
    throw Error("bench compares two LLVMs, or one with a --baseline");
  if (line.given("--rule") && (line.given("--filter") || choice.all))
    throw Error("--rule chooses the benchmarks, so it does not go with --filter or --all");
  if (line.given("--source") && !line.given("--rule"))
    throw Error("--source goes with --rule");
  const Limits limits_for_rule = limits;
  limits.llvm = &builtin_llvm(); // only it can read the tree for examples
  if (line.given("--filter"))
    choice.filter = filter_of(filter);
  std::optional<std::vector<Series>> baseline;
  if (line.given("--baseline")) {
    if (repetitions < least_repetitions)
      throw Error(fmt::format("--baseline needs {} repetitions or more", least_repetitions));
    protect_baseline(output_path, report, baseline_path);
    baseline = read_old_benchmarks(baseline_path);
  }
  // The outcome is not known yet, and a closed pipe must not pass for a good one.
  Output output(output_path, /*exit_code=*/2);

  Workspace workspace = open_workspace(workspace_options);
  protect_inputs(output_path, workspace);
  const ConstructKinds kinds(limits);
  const bool has_examples = !kinds.names().empty();
  if (line.given("--rule") && !has_examples)
    throw Error("--rule needs the tuned engine, which irscan runs without");
  if (line.given("--rule"))
    choice.filter = filter_for_rule(
        rule, source, {.workspace = workspace_options, .limits = limits_for_rule}, kinds);
  if (!has_examples)
    notice("only growth/ is timed: the profile and the other benchmarks need the tuned engine, "
           "which irscan runs without");
  // The tree is not read then, but a misspelt PATH is an error all the same.
  if (!has_examples && !workspace.roots.empty()) {
    std::vector<SkippedFile> skipped =
        workspace.even_if_damaged([&] { return walk(workspace); }).skipped;
    std::erase_if(skipped, std::not_fn(&SkippedFile::is_error));
    if (report_unreadable(skipped))
      return 2;
  }
  const bool wants_profile =
      has_examples && choice.wants(profile_name) && first_llvm().is_builtin();
  if (has_examples && !wants_profile && choice.wants(profile_name) && !workspace.roots.empty())
    notice("there is no profile: only the built-in LLVM can be sampled");
  std::optional<Survey> survey;
  if (!workspace.roots.empty() && (wants_profile || choice.wants_constructs(kinds)))
    survey.emplace(std::move(workspace), limits, wants_profile, progress_of("Reading the tree"));
  bool is_complete = !survey || !report_unreadable(survey->unreadable());
  if (survey && survey->modules().empty()) {
    if (!is_complete)
      return 2;
    notice("the tree has no valid module, so built-in examples are used");
    survey.reset();
  }
  std::optional<Profile> profile;
  if (survey && wants_profile)
    profile = make_profile(*survey, kinds);

  BenchmarkPlan plan = plan_benchmarks(choice, kinds, survey ? &*survey : nullptr, limits,
                                       progress_of("Finding examples"));
  for (const std::string& name : plan.without_example)
    notice(fmt::format("{} is not timed: no example of it stays valid when repeated", name));
  if (plan.benchmarks.empty() && !profile)
    throw Error(line.given("--rule") ? "the tree has no valid use of that to time"
                                     : fmt::format("no benchmark matches '{}'", filter));

  BenchResults results =
      run_benchmarks(std::move(plan.benchmarks), repetitions, progress_of("Benchmarking"));
  results.profile = std::move(profile);
  report_untimed(results.measured);
  if (baseline)
    results.comparison = compare_with(*baseline, results);

  if (report == "json")
    output.write(bench_json(results));
  else
    print_bench_report(output, results, common.palette(output));
  output.flush();
  if (baseline && results.comparison->compared == 0) {
    notice(fmt::format("{} has no benchmark to compare with these", baseline_path));
    is_complete = false;
  }
  const auto is_timed = [](const MeasuredBenchmark& one) { return one.error.empty(); };
  if (!first_llvm().is_builtin() || results.of_second) {
    // A verifier that hangs is the worst slowdown of all, and must not pass for none.
    const bool has_failed =
        std::ranges::any_of(results.measured, &MeasuredBenchmark::was_cut_short);
    if (has_failed ||
        (!results.measured.empty() && std::ranges::none_of(results.measured, is_timed))) {
      notice(has_failed ? "LLVM crashed or met a limit in some benchmark"
                        : "no benchmark could be timed");
      is_complete = false;
    }
  }
  if (!is_complete)
    return 2;
  const std::optional<Comparison>& comparison = baseline ? results.comparison : results.of_second;
  return comparison && !comparison->slower.empty() ? 1 : 0;
}

} // namespace irscan
