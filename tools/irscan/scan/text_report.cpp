// A scan's report for people: failures grouped by cause, the largest group first, and then the
// summary of text_summary.cpp.
#include "tools/irscan/scan/report.h"

#include "scanner/passes/run_on_tree.h"
#include "scanner/scan/disagreements.h"
#include "support/shell_word.h"
#include "support/text.h"
#include "tools/irscan/reports/baseline.h"
#include "tools/irscan/reports/text.h"
#include "tools/irscan/scan/causes.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/ADT/iterator.h>

#include <algorithm>
#include <span>

namespace irscan {
namespace {

using Modules = std::vector<const ReportedModule*>;
using Diagnostics = std::vector<const Diagnostic*>;

/// A longer list is abridged.
constexpr size_t short_list = 10;
/// How many modules of an abridged group are shown in full; the others get a line for each rule.
constexpr size_t examples = 3;

Diagnostics diagnostics_of(const ReportedModule& module) {
  const auto all = llvm::make_pointer_range(module.result->diagnostics);
  return {all.begin(), all.end()};
}

/// In the order in which the rules first come up.
llvm::MapVector<llvm::StringRef, Diagnostics> by_rule(const Diagnostics& diagnostics) {
  llvm::MapVector<llvm::StringRef, Diagnostics> groups;
  for (const Diagnostic* diagnostic : diagnostics)
    groups[diagnostic->rule].push_back(diagnostic);
  return groups;
}

/// Sums up all but the first of one rule's diagnostics; empty if there are no others.
std::string describe_repeats(const Diagnostics& alike) {
  const size_t kept = alike.size() - 1;
  const size_t left_out = alike.back()->left_out;
  if (kept == 0)
    return {}; // its hint counts any that are left out
  std::string lines;
  for (const Diagnostic* repeat : std::span(alike).subspan(1, std::min(kept, examples)))
    if (repeat->line != 0)
      append_item(lines, ", ", std::to_string(repeat->line));
  if (!lines.empty())
    lines =
        fmt::format(", on line{} {}{}", kept == 1 ? "" : "s", lines, kept > examples ? ", …" : "");
  return fmt::format("{} of this rule{}; --verbose shows {}",
                     counted(kept + left_out, "more diagnostic"), lines,
                     left_out > 0 ? with_commas(kept)
                     : kept == 1  ? "it"
                                  : "them");
}

class TextReport {
public:
  TextReport(const ScanReport& report, Output& output, const Palette& palette, bool verbose)
      : report_(report), output_(output), palette_(palette), verbose_(verbose) {}

  void write() {
    write_groups(agreed_failures(report_, verbose_), report_.baseline ? "newly failing " : "");
    write_disagreements();
    if (report_.baseline) {
      write_changes(Change::fixed, "Fixed");
      write_changes(Change::other_rule, "Changed rule");
      write_worsened();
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
  Modules select(const ModuleTest& is_wanted) const {
    return select_modules(report_, verbose_, is_wanted);
  }

  size_t place_of(const ReportedModule& module) const { return &module - report_.modules.data(); }

  Modules others_with(Status status) const {
    return select(
        [&](auto& module) { return module.result->status == status && !report_.fails(module); });
  }

  void write_heading(std::string_view title, const std::string& count) {
    output_.print("{}== {}: {}{}\n", palette_.bold, printable(title), count, palette_.reset);
  }

  void write_groups(const Modules& modules, const std::string& adjective) {
    for (const auto& [title, members] : group_by_cause(modules)) {
      write_heading(title, counted(members.size(), adjective + "module"));
      write_members(members);
      output_.write("\n");
    }
  }

  void write_members(const Modules& members) {
    const size_t in_full = verbose_ || members.size() <= short_list ? members.size() : examples;
    for (size_t i = 0; i < members.size(); ++i) {
      if (i < in_full)
        write_in_full(*members[i], diagnostics_of(*members[i]));
      else
        write_briefly(*members[i]);
    }
  }

  /// Those that fail with no LLVM are only counted, in the summary.
  void write_disagreements() {
    for (const Disagreement& group : find_disagreements(report_.scan)) {
      std::vector<size_t> places;
      for (const auto& [file, number] : group.modules) {
        const size_t place =
            place_of(*std::ranges::lower_bound(report_.modules, file, {}, &ReportedModule::file)) +
            number;
        const bool repeats_log =
            file->record.log && !places.empty() && report_.modules[places.back()].file == file;
        if (verbose_ || (report_.fails_with_any(place) && !repeats_log))
          places.push_back(place);
      }
      if (places.empty())
        continue;
      write_heading(group.cause(report_.scan), counted(places.size(), "module"));
      for (size_t llvm = 0; llvm < group.outcomes.size(); ++llvm) {
        const ScanReport& of_llvm = llvm == 0 ? report_ : report_.others[llvm - 1];
        const Status status = of_llvm.modules[places.front()].result->status;
        const auto alike = std::ranges::find(group.outcomes, group.outcomes[llvm]);
        if (alike != group.outcomes.begin() + llvm || status == Status::ok ||
            (status != Status::unexpected && !verbose_))
          continue;
        Modules members;
        for (const size_t place : places)
          members.push_back(&of_llvm.modules[place]);
        write_members(members);
      }
      output_.write("\n");
    }
  }

  /// Repeats are folded, rather than the list cut, so that they cannot hide another rule.
  void write_diagnostics(std::string_view path, const Diagnostics& diagnostics) {
    if (verbose_ || diagnostics.size() <= short_list) {
      for (const Diagnostic* diagnostic : diagnostics)
        output_.write(describe_diagnostic(path, *diagnostic, palette_));
      return;
    }
    for (const auto& [rule, alike] : by_rule(diagnostics)) {
      output_.write(describe_diagnostic(path, *alike.front(), palette_));
      if (const std::string repeats = describe_repeats(alike); !repeats.empty())
        write_note("note", repeats);
    }
  }

  void write_in_full(const ReportedModule& module, const Diagnostics& diagnostics) {
    const ModuleResult& result = *module.result;
    if (diagnostics.empty())
      return write_briefly(module);
    // In an archive, the lines are those of a member.
    const bool is_member = module.file->kind != FileKind::text && !module.file->record.log &&
                           !result.part.empty() && diagnostics.front()->line != 0;
    write_diagnostics(is_member ? fmt::format("{}({})", module.file->path, result.part)
                                : module.file->path,
                      diagnostics);
    if (!result.part.empty() && !result.reason.ends_with(result.part))
      write_note("part", result.part);
    if (!result.variant.empty())
      write_note("variant", result.variant);
    if (module.llvm != nullptr)
      write_note("with", module.llvm->title());
    if (result.verdict == Verdict::broken_debug_info)
      write_note("note", "LLVM accepts the module, but only by dropping its debug info");
    if (result.status != Status::ok && !result.reason.empty())
      write_note(name_of(result.status), result.reason);
    if (result.status == Status::unexpected && is_worth_reducing(module))
      write_note("reduce", command_to_reduce(module));
  }

  static bool is_worth_reducing(const ReportedModule& module) {
    constexpr uint64_t large_file = 100'000;
    const Verdict verdict = module.result->verdict;
    return module.file->size >= large_file && verdict != Verdict::valid &&
           verdict != Verdict::parse_error && verdict != Verdict::too_large;
  }

  std::string command_to_reduce(const ReportedModule& module) const {
    const std::string command = reduce_invocation(report_.scan, *module.file, *module.result,
                                                  module.llvm ? *module.llvm : first_llvm());
    return module.result->is_from_passes()
               ? command + " --passes " + shell_word(report_.pipeline_run->pipeline)
               : command;
  }

  /// The main diagnostic, and the first error of each other rule.
  void write_briefly(const ReportedModule& module) {
    const auto write_line = [&](const Diagnostic& shown) {
      output_.print("{}{}\n",
                    diagnostic_heading(module.file->path, shown.line, shown.column, shown.severity,
                                       shown.message, palette_),
                    printable(module.qualifier()));
    };
    const Diagnostic* main = module.main_diagnostic();
    write_line(main ? *main : Diagnostic{.message = module.result->reason});
    for (const auto& [rule, alike] : by_rule(diagnostics_of(module)))
      if (alike.front() != main && alike.front()->severity == Severity::error)
        write_line(*alike.front());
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
    Modules changed = select([&](auto& module) { return module.change == change; });
    for (const ScanReport& other : report_.others)
      for (const ReportedModule& module : other.modules)
        if (module.change == change)
          changed.push_back(&module);
    write_list(title, changed, describe);
  }

  void write_worsened() {
    const Modules worse = select([](auto& module) { return !module.new_errors.empty(); });
    if (worse.empty())
      return;
    write_heading("Failed before, and has new errors", counted(worse.size(), "module"));
    for (const ReportedModule* module : worse)
      write_in_full(*module, module->new_errors);
    output_.write("\n");
  }

  void write_unknown() {
    Modules unknown = others_with(Status::unknown);
    // Listing a mixed dump would name a pass. The summary speaks of its log instead.
    std::erase_if(unknown, [&](auto* module) { return !verbose_ && is_mixed_log(*module->file); });
    write_list("irscan cannot tell whether these are as their tests intend", unknown,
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
