#include "tools/irscan/scan/report.h"

#include "scanner/inputs/logs.h"
#include "scanner/scan/disagreements.h"
#include "support/shell_word.h"
#include "support/stopwatch.h"
#include "support/utf8.h"
#include "tools/irscan/progress.h"
#include "tools/irscan/reports/baseline.h"
#include "tools/irscan/reports/destination.h"

#include <algorithm>
#include <set>

namespace irscan {
namespace {

using RuleSet = std::set<std::string_view>;

RuleSet error_rules(const ModuleResult& result) {
  RuleSet rules;
  for (const Diagnostic& diagnostic : result.diagnostics)
    if (diagnostic.severity == Severity::error)
      rules.insert(diagnostic.rule);
  return rules;
}

/// A module is fixed if it was unexpected and is now ok or expected, or if it had errors of any
/// status and is now ok.
Change change_of(const ModuleResult& now, const OldModule* before) {
  const bool was_unexpected = before && before->status == name_of(Status::unexpected);
  // A module that fails by itself has not yet been seen to fail in passes, nor the other way round.
  if (now.status == Status::unexpected &&
      (!was_unexpected || now.is_from_passes() != before->is_from_passes))
    return Change::newly_failing;
  if (!before)
    return Change::none;
  if (was_unexpected ? now.status == Status::ok || now.status == Status::expected
                     : now.status == Status::ok && !before->errors.empty())
    return Change::fixed;
  RuleSet old_rules;
  for (const OldError& error : before->errors)
    old_rules.insert(error.rule);
  return error_rules(now) == old_rules ? Change::none : Change::other_rule;
}

/// Lines move, so an error is known by its rule and function. Where a function breaks a rule more
/// often than before, the details tell which of the errors are the old ones.
std::vector<const Diagnostic*> errors_added(const ModuleResult& now, const OldModule& before) {
  std::multiset<std::array<std::string, 3>> old_errors;
  for (const OldError& error : before.errors)
    old_errors.insert(
        {std::string(error.rule), std::string(error.function), std::string(error.detail)});
  std::vector<const Diagnostic*> added;
  for (const Diagnostic& diagnostic : now.diagnostics)
    if (diagnostic.severity == Severity::error)
      added.push_back(&diagnostic);
  for (const bool by_detail : {true, false})
    std::erase_if(added, [&](const Diagnostic* error) {
      const std::array key = {error->rule, as_utf8(error->function),
                              by_detail ? as_utf8(error->detail) : ""};
      const auto old = old_errors.lower_bound(key);
      if (old == old_errors.end() || !std::equal(key.begin(), key.end() - !by_detail, old->begin()))
        return false;
      old_errors.erase(old);
      return true;
    });
  return added;
}

/// By the same --llvm, or else by the same version, or else by the baseline's first LLVM.
const OldModule* as_judged_by(const Llvm& llvm, const OldModule* first) {
  for (const auto& [name, wanted] :
       {std::pair(&OldModule::which, &llvm.which), {&OldModule::llvm, &llvm.version}}) {
    if (first->*name == *wanted)
      return first;
    if (const auto same = std::ranges::find(first->others, *wanted, name);
        same != first->others.end())
      return &*same;
  }
  return first;
}

void compare_with_baseline(std::vector<ReportedModule>& modules, const ScanResult& scan,
                           const OldReport& baseline, const Llvm& llvm) {
  const auto within_file = [](std::string_view part, std::string_view variant) {
    return as_utf8(part) + '\0' + as_utf8(variant);
  };
  std::vector<Identity> now;
  now.reserve(modules.size());
  for (const ReportedModule& module : modules)
    now.push_back(
        {as_utf8(module.file->absolute), within_file(module.result->part, module.result->variant)});
  std::vector<std::string> old_paths = locate_today(baseline, scan.workspace, scan.tree);
  std::vector<Identity> before;
  before.reserve(baseline.modules.size());
  for (const OldModule& module : baseline.modules)
    before.push_back(
        {std::move(old_paths[before.size()]), within_file(module.part, module.variant)});

  const std::vector<std::optional<size_t>> partners = pair_up(now, before);
  for (size_t i = 0; i < modules.size(); ++i) {
    const OldModule* old =
        partners[i] ? as_judged_by(llvm, &baseline.modules[*partners[i]]) : nullptr;
    modules[i].change = change_of(*modules[i].result, old);
    if (old && !old->errors.empty())
      modules[i].old_rule = old->errors.front().rule;
    if (old && modules[i].result->status == Status::unexpected &&
        modules[i].change != Change::newly_failing)
      modules[i].new_errors = errors_added(*modules[i].result, *old);
  }
}

ReportedLog summarise_log(const ScannedFile& file, size_t llvm) {
  ReportedLog log{&file};
  for (const ModuleResult& dump : file.record_of(llvm).modules) {
    if (dump.status == Status::unexpected && !dump.is_from_passes() && log.broken++ == 0 &&
        file.record.log->mixed_at_line == 0)
      log.first_broken = &dump;
    log.unknown += dump.status == Status::unknown;
  }
  return log;
}

void print_stats(const ScanResult& scan, double report_seconds) {
  std::string text = fmt::format("read {} of {}", with_commas(scan.files_read),
                                 counted(scan.files.size(), "file"));
  const auto add = [&](std::string_view name, double seconds) {
    text += fmt::format("\n  {:<24}{:8.3f} s", name, seconds);
  };
  for (const StageTime& stage : scan.stages)
    add(stage.name, stage.seconds);
  add("report", report_seconds);
  add("total", scan.seconds + report_seconds);
  notice(text);
}

} // namespace

std::string ReportedModule::qualifier() const {
  std::string text;
  if (!result->part.empty())
    text += " [" + result->part + "]";
  if (!result->variant.empty())
    text += " (" + result->variant + ")";
  if (llvm != nullptr)
    text += " (with --llvm " + llvm->which + ")";
  return text;
}

const Diagnostic* ReportedModule::main_diagnostic() const {
  const std::vector<Diagnostic>& all = result->diagnostics;
  const auto error = std::ranges::find(all, Severity::error, &Diagnostic::severity);
  if (error != all.end())
    return &*error;
  return all.empty() ? nullptr : &all.front();
}

bool ReportedModule::is_new_error(const Diagnostic& diagnostic) const {
  return std::ranges::binary_search(new_errors, &diagnostic);
}

ScanReport::ScanReport(const ScanResult& scan, const OldReport* baseline, size_t llvm)
    : scan(scan), baseline(baseline) {
  if (!scan.pipeline_runs.empty())
    pipeline_run = &scan.pipeline_runs[llvm];
  modules.reserve(scan.files.size());
  for (const ScannedFile& file : scan.files) {
    bytes += file.size;
    if (file.record.log)
      logs.push_back(summarise_log(file, llvm));
    for (const ModuleResult& result : file.record_of(llvm).modules) {
      modules.push_back({&file, &result, llvm == 0 ? nullptr : scan.llvms[llvm]});
      ++verdicts[size_t(result.verdict)];
      ++statuses[size_t(result.status)];
    }
  }
  if (baseline)
    compare_with_baseline(modules, scan, *baseline, *scan.llvms[llvm]);
  for (size_t other = 1; llvm == 0 && other < scan.llvms.size(); ++other)
    others.emplace_back(scan, baseline, other);
}

bool ScanReport::fails(const ReportedModule& module) const {
  return baseline ? module.change == Change::newly_failing
                  : module.result->status == Status::unexpected;
}

bool ScanReport::fails_with_any(size_t module) const {
  return fails(modules[module]) || std::ranges::any_of(others, [&](const ScanReport& other) {
           return fails(other.modules[module]);
         });
}

std::vector<const ReportedModule*> ScanReport::dissenting_modules() const {
  std::vector<const ReportedModule*> dissenting;
  for (const ScanReport& other : others)
    for (size_t i = 0; i < modules.size(); ++i)
      if (!agree(*other.modules[i].result, *modules[i].result) ||
          fails(other.modules[i]) != fails(modules[i]))
        dissenting.push_back(&other.modules[i]);
  return dissenting;
}

bool ScanReport::has_mixed_dumps() const {
  return statuses[size_t(Status::unknown)] > 0 && std::ranges::any_of(modules, [](auto& module) {
           return is_lost_to_mixing(*module.result);
         });
}

int ScanReport::exit_code() const {
  if (std::ranges::any_of(scan.skipped, &SkippedFile::is_error))
    return 2;
  for (size_t module = 0; module < modules.size(); ++module)
    if (fails_with_any(module))
      return 1;
  return has_mixed_dumps() ? 2 : 0;
}

ScanReportFlags::ScanReportFlags(CommandLine& line)
    : report_(line, {"text", "json", "sarif", "junit"}) {
  line.path("--baseline", baseline_path_, "REPORT.json",
            "Compare with an earlier JSON report, and fail only on what is new");
  line.flag("-v,--verbose", verbose_,
            "Abridge nothing in the text report, and list expected failures too");
  line.flag("--stats", stats_, "Print the time of each stage on standard error");
}

void ScanReportFlags::read_baseline() {
  protect_baseline(report_.output_path, report_.format, baseline_path_);
  if (!baseline_path_.empty())
    baseline_ = read_old_report(baseline_path_, OldReport::Kind::scan);
}

int ScanReportFlags::write(const ScanResult& scan, const CommonFlags& common) const {
  const Stopwatch stopwatch;
  const ScanReport report(scan, baseline_ ? &*baseline_ : nullptr);
  report_unreadable(scan.skipped);
  if (baseline_ && !baseline_->pipeline.empty() &&
      (report.pipeline_run == nullptr || report.pipeline_run->pipeline != baseline_->pipeline))
    notice(fmt::format("the baseline was made with --passes {}, so what seems fixed may not be",
                       shell_word(baseline_->pipeline)));
  if (report.has_mixed_dumps() && (report_.format != "text" || !report_.output_path.empty()))
    notice("some dumps could not be verified, since threads have mixed them");

  protect_inputs(report_.output_path, scan.workspace);
  Output output(report_.output_path, report.exit_code());
  if (report_.format == "json")
    write_json_report(report, output);
  else if (report_.format == "sarif")
    write_sarif_report(report, output);
  else if (report_.format == "junit")
    write_junit_report(report, output);
  else
    write_text_report(report, output, common.palette(output), verbose_);
  output.flush();

  if (report_.format != "text" && !scan.version_advice.empty())
    notice(scan.version_advice);
  if (stats_)
    print_stats(scan, stopwatch.seconds());
  return report.exit_code();
}

} // namespace irscan
