// Failures grouped by cause, largest first, and then a summary.
#include "tools/irscan/reports/text.h"
#include "tools/irscan/scan/scan_report.h"
#include "tools/irscan/scan/text_summary.h"

#include <algorithm>
#include <map>
#include <set>

namespace irscan {
namespace {

using Modules = std::vector<const ReportedModule*>;

/// A longer list is abridged.
constexpr size_t short_list = 10;
/// How many modules of an abridged group are shown in full; the others get a line each.
constexpr size_t examples = 3;

std::string rule_of(const ReportedModule& module) {
  const Diagnostic* main = module.main_diagnostic();
  if (module.result->verdict == Verdict::valid && module.result->status == Status::unexpected)
    return "valid, but meant to be rejected";
  return main ? main->rule : std::string(name_of(module.result->verdict));
}

/// ", llvm.memcpy", or nothing.
std::string intrinsic_suffix(const ReportedModule& module) {
  const Diagnostic* main = module.main_diagnostic();
  return main && !main->intrinsic.empty() ? ", " + main->intrinsic : "";
}

std::string cause_of(const ReportedModule& module) {
  std::string rule = rule_of(module);
  // Which of them a changed signature breaks depends on whether the file declares the intrinsic.
  if (rule == "parser/invalid-intrinsic-signature" ||
      rule.starts_with("verifier/intrinsic-has-incorrect-"))
    rule = "signature";
  return rule + intrinsic_suffix(module);
}

std::string title_of(const Modules& group) {
  std::set<std::string> rules;
  for (const ReportedModule* module : group)
    rules.insert(rule_of(*module));
  std::string title;
  for (const std::string& rule : rules)
    title.append(title.empty() ? "" : " or ").append(rule);
  return title + intrinsic_suffix(*group.front());
}

class TextReport {
public:
  TextReport(const ScanReport& report, Output& output, const Palette& palette, bool verbose)
      : report_(report), output_(output), palette_(palette), verbose_(verbose) {}

  void write() {
    write_groups(select([&](auto& module) { return report_.fails(module); }),
                 report_.baseline ? "newly failing " : "");
    if (report_.baseline) {
      write_changes(Change::fixed, "Fixed");
      write_changes(Change::other_rule, "Changed rule");
    }
    if (verbose_) {
      write_groups(others_with(Status::unexpected), "known ");
      write_groups(others_with(Status::expected), "expected ");
    }
    if (verbose_ || !report_.baseline) {
      write_unknown();
      write_warnings();
    }
    output_.write(text_summary(report_, palette_));
  }

private:
  template <class Predicate>
  Modules select(Predicate is_wanted) const {
    Modules selected;
    for (const ReportedModule& module : report_.modules) {
      // A fault stays in the dumps of a log that follow it; the summary counts those.
      const bool repeats_log = !verbose_ && module.file->record.log && !selected.empty() &&
                               selected.back()->file == module.file;
      if (is_wanted(module) && !repeats_log)
        selected.push_back(&module);
    }
    return selected;
  }

  Modules others_with(Status status) const {
    return select(
        [&](auto& module) { return module.result->status == status && !report_.fails(module); });
  }

  void write_heading(std::string_view title, const std::string& count) {
    output_.print("{}== {}: {}{}\n", palette_.bold, printable(title), count, palette_.reset);
  }

  void write_groups(const Modules& modules, const std::string& adjective) {
    std::map<std::string, Modules> by_cause;
    for (const ReportedModule* module : modules)
      by_cause[cause_of(*module)].push_back(module);
    std::vector<std::pair<std::string, Modules>> groups(by_cause.begin(), by_cause.end());
    std::ranges::stable_sort(groups, std::greater(), [](auto& g) { return g.second.size(); });

    for (const auto& [cause, members] : groups) {
      write_heading(title_of(members), counted(members.size(), adjective + "module"));
      const size_t in_full = verbose_ || members.size() <= short_list ? members.size() : examples;
      for (size_t i = 0; i < members.size(); ++i) {
        if (i < in_full)
          write_in_full(*members[i]);
        else
          write_briefly(*members[i]);
      }
      output_.write("\n");
    }
  }

  void write_in_full(const ReportedModule& module) {
    const ModuleResult& result = *module.result;
    if (result.diagnostics.empty())
      return write_briefly(module);
    const size_t shown =
        verbose_ ? result.diagnostics.size() : std::min(result.diagnostics.size(), short_list);
    for (size_t i = 0; i < shown; ++i)
      output_.write(describe_diagnostic(module.file->path, result.diagnostics[i], palette_));
    if (const size_t rest = result.diagnostics.size() - shown; rest > 0)
      write_note("note", fmt::format("--verbose shows {}", counted(rest, "more diagnostic")));
    if (!result.part.empty() && !result.reason.ends_with(result.part))
      write_note("part", result.part);
    if (!result.variant.empty())
      write_note("variant", result.variant);
    if (result.verdict == Verdict::broken_debug_info)
      write_note("note", "LLVM accepts the module, but only by dropping its debug info");
    if (result.status != Status::ok && !result.reason.empty())
      write_note(name_of(result.status), result.reason);
  }

  void write_briefly(const ReportedModule& module) {
    const Diagnostic* main = module.main_diagnostic();
    const Diagnostic instead{.message = module.result->reason};
    const Diagnostic& shown = main ? *main : instead;
    output_.print("{}{}\n",
                  diagnostic_heading(module.file->path, shown.line, shown.column, shown.severity,
                                     shown.message, palette_),
                  printable(module.qualifier()));
  }

  void write_note(std::string_view label, std::string_view text) {
    output_.write(note_line(label, text, palette_));
  }

  template <class Describe>
  void write_list(std::string_view title, const Modules& modules, Describe describe) {
    if (modules.empty())
      return;
    write_heading(title, counted(modules.size(), "module"));
    for (const ReportedModule* module : modules)
      output_.print("{}\n",
                    printable(module->file->path + module->qualifier() + ": " + describe(*module)));
    output_.write("\n");
  }

  void write_changes(Change change, std::string_view title) {
    const auto describe = [](const ReportedModule& module) {
      const bool is_valid = module.result->verdict == Verdict::valid || !module.main_diagnostic();
      const std::string_view before = module.old_rule.empty() ? "valid" : module.old_rule;
      const std::string now = is_valid ? "valid" : module.main_diagnostic()->rule;
      if (module.change == Change::other_rule && now == before)
        return "still " + now + ", but its other rules differ";
      return fmt::format("was {}, now {} ({})", before, now, name_of(module.result->status));
    };
    write_list(title, select([&](auto& module) { return module.change == change; }), describe);
  }

  void write_unknown() {
    write_list("Failing, but irscan cannot tell whether on purpose", others_with(Status::unknown),
               [](const ReportedModule& module) { return module.result->reason; });
  }

  void write_warnings() {
    const Modules warned = select([](const ReportedModule& module) {
      return module.result->status == Status::ok && !module.result->diagnostics.empty();
    });
    if (verbose_ || warned.size() <= short_list)
      write_groups(warned, "valid ");
    else
      output_.print("{} have a warning; --verbose shows them.\n",
                    counted(warned.size(), "valid module"));
  }

  const ScanReport& report_;
  Output& output_;
  const Palette& palette_;
  bool verbose_;
};

} // namespace

void write_text_report(const ScanReport& report, Output& output, const Palette& palette,
                       bool verbose) {
  TextReport(report, output, palette, verbose).write();
}

} // namespace irscan
