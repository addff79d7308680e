// The last lines of a scan's text report: what was scanned, with which LLVMs, and the outcome.
#include "tools/irscan/scan/report.h"

#include "scanner/scan/disagreements.h"
#include "support/text.h"
#include "tools/irscan/reports/text.h"
#include "tools/irscan/scan/unverified.h"

#include <algorithm>
#include <map>
#include <span>

namespace irscan {
namespace {

void add_count(std::string& list, uint64_t count, std::string_view name) {
  if (count > 0)
    list += fmt::format("{}{} {}", list.empty() ? "" : ", ", with_commas(count), name);
}

template <class Names, class Counts>
std::string list_counts(const Names& names, const Counts& counts) {
  std::string list;
  for (size_t i = 0; i < names.size(); ++i)
    add_count(list, counts[i], names[i]);
  return list;
}

std::string list_skipped(const std::vector<SkippedFile>& skipped) {
  std::map<std::string_view, uint64_t> by_reason;
  for (const SkippedFile& file : skipped)
    ++by_reason[std::string_view(file.reason).substr(0, file.reason.find(':'))];
  std::string list;
  for (const auto& [reason, count] : by_reason)
    add_count(list, count, printable(reason));
  return list;
}

std::string mixed_log_lines(const ScannedFile& file, const Palette& palette) {
  return fmt::format(
             "{}: {}threads have mixed their dumps{}, first on line {}, so no pass can be blamed\n",
             printable(file.path), palette.error, palette.reset, file.record.log->mixed_at_line) +
         note_line("hint",
                   "make the log with one thread and one job, as with rustc -Ccodegen-units=1",
                   palette);
}

/// Adds up the dumps of `logs`. If one is broken, it must be the only log.
std::string log_lines(std::string_view title, std::span<const ReportedLog> logs,
                      const Palette& palette) {
  uint64_t dumps = 0;
  uint64_t machine_code = 0;
  uint64_t partial = 0;
  uint64_t unknown = 0;
  for (const ReportedLog& log : logs) {
    const FileRecord& record = log.file->record;
    dumps += record.modules.size();
    machine_code += record.log->machine_code_dumps;
    partial += record.log->partial_dumps;
    unknown += log.unknown;
  }
  std::string text = fmt::format("{}: {} of IR", printable(title), counted(dumps, "dump"));
  if (const ReportedLog& log = logs.front(); log.first_broken)
    text += fmt::format(", {} broken; the first is {}{}{}", with_commas(log.broken), palette.error,
                        printable(log.first_broken->part), palette.reset);
  else
    text += ", none broken";
  std::string passed_over;
  add_count(passed_over, machine_code, "of machine code");
  add_count(passed_over, partial, "of less than a function");
  add_count(passed_over, unknown, "that cannot be read alone");
  if (!passed_over.empty())
    text += "\n  not verified: " + passed_over;
  if (partial + unknown > 0)
    text += " (-print-module-scope prints whole modules)";
  return text + '\n';
}

/// LLVM's -ir-dump-directory writes a file for each dump. When there are many logs, those with no
/// broken dump are therefore summed up in one line.
std::string summary_of_logs(const std::vector<ReportedLog>& logs, const Palette& palette) {
  constexpr size_t most_listed = 10;
  std::string text;
  std::vector<ReportedLog> clean;
  for (const ReportedLog& log : logs) {
    if (is_mixed_log(*log.file))
      text += mixed_log_lines(*log.file, palette);
    else if (log.first_broken || logs.size() <= most_listed)
      text += log_lines(log.file->path, {&log, 1}, palette);
    else
      clean.push_back(log);
  }
  return clean.empty() ? text : text + log_lines(counted(clean.size(), "log"), clean, palette);
}

std::string size_in_words(uint64_t bytes) {
  if (bytes < 10'000)
    return counted(bytes, "byte");
  return bytes < 10'000'000 ? with_commas((bytes + 500) / 1000) + " kB"
                            : with_commas((bytes + 500'000) / 1'000'000) + " MB";
}

bool is_partly_unread(const ScannedFile& file) {
  return std::ranges::any_of(file.record.unverified, [](Unverified part) {
    return part == Unverified::too_large || part == Unverified::damaged_archive ||
           part == Unverified::amid_text;
  });
}

std::string outcome_line(const ScanReport& report, const Palette& palette) {
  // A module counts once, with however many LLVMs it is so.
  const auto count_if = [&](const auto& is_so) {
    uint64_t count = 0;
    for (size_t i = 0; i < report.modules.size(); ++i)
      count += is_so(report.modules[i]) ||
               std::ranges::any_of(
                   report.others, [&](const ScanReport& other) { return is_so(other.modules[i]); });
    return count;
  };
  const auto count = [&](Change change) {
    return count_if([&](const ReportedModule& module) { return module.change == change; });
  };
  const uint64_t failing =
      count_if([&](const ReportedModule& module) { return report.fails(module); });
  std::string text;
  if (report.baseline)
    text = fmt::format("Against the baseline (LLVM {}): {} new, {} fixed, {} changed rule.",
                       printable(report.baseline->llvm), with_commas(failing),
                       with_commas(count(Change::fixed)), with_commas(count(Change::other_rule)));
  else if (failing > 0)
    text = counted(failing, "unexpected result") + ".";
  else if (report.has_mixed_dumps())
    text = "Some dumps could not be verified.";
  else if (report.exit_code() != 0)
    text = "Some files could not be read.";
  else if (std::ranges::any_of(report.scan.files, is_partly_unread))
    text = "Nothing unexpected in what could be read.";
  else
    text = "Nothing unexpected.";
  const auto is_worse = [](const ReportedModule& module) { return !module.new_errors.empty(); };
  if (const uint64_t worse = count_if(is_worse); worse > 0)
    text += fmt::format(" New errors in {} that failed before.", counted(worse, "module"));
  return fmt::format("{}{}{}\n", report.exit_code() == 0 ? palette.good : palette.error, text,
                     palette.reset);
}

std::string pipeline_line(const PipelineRun& run) {
  std::string left_out;
  add_count(left_out, run.without_target, "whose target lacks a pass of it");
  add_count(left_out, run.unreadable, "that opt would reject");
  return fmt::format("  passes:   {} ran on {}, with LLVM {}{}\n", printable(run.pipeline),
                     counted(run.modules, "module"), printable(run.version),
                     left_out.empty() ? "" : "; not on " + left_out);
}

std::string totals_of(const ScanReport& report) {
  return report.modules.empty()
             ? ""
             : fmt::format("  verdicts: {}\n  statuses: {}\n{}",
                           list_counts(verdict_names, report.verdicts),
                           list_counts(status_names, report.statuses),
                           report.pipeline_run ? pipeline_line(*report.pipeline_run) : "");
}

std::string totals_of_others(const ScanReport& report, const Palette& palette) {
  std::string text;
  for (size_t other = 0; other < report.others.size(); ++other)
    text += fmt::format("With {}\n{}{}", printable(report.scan.llvms[other + 1]->title()),
                        totals_of(report.others[other]),
                        summary_of_logs(report.others[other].logs, palette));
  std::array<uint64_t, 2> differing{}; // harmlessly, and not
  for (const Disagreement& group : find_disagreements(report.scan))
    differing[group.is_unexpected] += group.modules.size();
  if (differing[0] + differing[1] == 0)
    return text + "They agree on every module.\n";
  text += "They disagree on " + counted(differing[0] + differing[1], "module");
  if (differing[0] > 0)
    text += fmt::format(", of which {} unexpected with none; --verbose lists those too",
                        with_commas(differing[0]) + (differing[0] == 1 ? " is" : " are"));
  return text + ".\n";
}

} // namespace

std::string text_summary(const ScanReport& report, const Palette& palette) {
  const ScanResult& scan = report.scan;
  std::string text = summary_of_logs(report.logs, palette);
  text += fmt::format("Scanned {} ({}) in {:.2f} s: {}, {}\n", counted(scan.files.size(), "file"),
                      size_in_words(report.bytes), scan.seconds,
                      counted(report.modules.size(), "module"), printable(first_llvm().title()));
  text += totals_of(report);
  if (!scan.skipped.empty())
    text += fmt::format("  skipped:  {}\n", list_skipped(scan.skipped));
  text += notes_on_unverified(scan);
  if (!scan.version_advice.empty())
    text += fmt::format("  hint:     {}\n", printable(scan.version_advice));
  if (!report.others.empty())
    text += totals_of_others(report, palette);
  if (!report.modules.empty() || report.baseline)
    text += outcome_line(report, palette);
  return text;
}

} // namespace irscan
