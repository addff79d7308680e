// The lints on comments and RUN lines work on the text alone (rules/lint/). Those on intrinsics and
// debug info give each of the test's modules to LLVM. This file runs both kinds, and drops the
// findings that the test as a whole shows to be deliberate.
#include "scanner/lint/lint_file.h"

#include "rules/lint/dead_checks.h"
#include "rules/lint/positive_checks.h"
#include "rules/lint/renaming.h"
#include "rules/lint/run_lines.h"
#include "rules/lit/lit_test.h"
#include "rules/lit/tools.h"
#include "scanner/lint/failures.h"
#include "scanner/lint/intrinsics.h"
#include "scanner/lint/spellings.h"
#include "scanner/lint/stale_checks.h"
#include "support/characters.h"
#include "support/hash.h"
#include "support/paths.h"
#include "support/text.h"

#include <fmt/format.h>

#include <set>

namespace irscan {
namespace {

/// Such a file may be a test whose only RUN line is misspelt.
bool is_named_as_test(std::string_view path) {
  return has_any_suffix(path, {".ll", ".mir", ".test", ".s", ".c", ".cpp"});
}

Finding stale_negative_check(const Spelling& spelling, std::string_view printed_instead) {
  std::string_view written = spelling.text;
  written.remove_suffix(written.ends_with('('));
  return {.rule = LintRule::stale_check_not,
          .line = spelling.line,
          .column = std::max<uint32_t>(spelling.column, 1),
          .message =
              fmt::format("LLVM never prints '{}' like this, so the check cannot fail", written),
          .fix = printed_instead.empty() ? "" : fmt::format("LLVM prints '{}'", printed_instead)};
}

class FileLinter {
public:
  FileLinter(std::string_view path, std::string_view text, const LintRuleSet& rules,
             const Limits& limits, const Conventions& conventions)
      : path_(path), text_(text), rules_(rules), limits_(limits),
        is_ir_(has_any_suffix(path, {".ll", ".llir", ".mir"}) || path == "-" ||
               conventions.names_as_ir(path)),
        test_(file_name(path), text, is_ir_, conventions), script_(test_.script()),
        modules_(test_.take_modules()), prefixes_(check_prefixes(script_)),
        has_runner_(!script_.is_test() && !is_input() &&
                    (is_ir_ ? conventions.runner_reads_checks : contains_text(text, "CHECK"))) {
    if (has_runner_)
      prefixes_ = {"CHECK"};
  }

  FileLint run(std::string_view shown_path) {
    const Comments comments = needs_comments()
                                  ? read_comments(text_, script_, prefixes_, is_ir_ && !is_split())
                                  : Comments();
    has_runner_ = has_runner_ && (is_ir_ || comments.has_checks);
    lint_.is_test = script_.is_test();
    note_other_files();

    if (!tests_filecheck(script_)) {
      lint_comments(comments);
      lint_positive_checks(shown_path);
    }
    if (rules_.has(LintRule::stale_check_not))
      forbidden_ = forbidden_spellings(comments, script_, text_);
    lint_modules();
    lint_negative_checks();
    if (rules_.has(LintRule::unchecked_failure) || rules_.has(LintRule::xfail_dies_early))
      lint_failures(test_, modules_, text_, limits_, findings_);
    // Any other file, such as a script, may merely speak of these comments.
    if (lint_.is_test || is_ir_ || has_runner_ || !findings_.empty())
      lint_.ignores = Ignores(text_, findings_);
    finish();
    return std::move(lint_);
  }

private:
  /// A file in `Inputs` has no RUN lines of its own, and other tests may use its checks.
  bool is_input() const { return !script_.is_test() && is_among_inputs(); }
  bool is_among_inputs() const { return contains_text(path_, "/Inputs/"); }

  bool has_any_rule(std::initializer_list<LintRule> rules) const {
    return std::ranges::any_of(rules, [&](LintRule rule) { return rules_.has(rule); });
  }

  bool needs_comments() const {
    using enum LintRule;
    return has_runner_ ||
           has_any_rule({misspelt_directive, misspelt_run, unused_prefix, no_filecheck,
                         disabled_run, disabled_check, stale_check_not, prefix_without_checks});
  }

  bool is_split() const {
    return std::ranges::count(script_.commands, "split-file", &ShellCommand::tool) != 0;
  }

  /// Notes what the lints that compare files need to know of this test.
  void note_other_files() {
    lint_.names_other_files =
        std::ranges::any_of(test_.data_flow().contents,
                            [](const Content& content) { return !content.other_file.empty(); });
    for (const ShellCommand& command : script_.commands)
      for (std::string_view argument : command.arguments) {
        lint_.names_other_files |= argument.find("%S") != argument.npos;
        if (argument.starts_with("%S/") && runs_filecheck(command))
          for (std::string& prefix : check_prefixes(command))
            lint_.prefixes_for_other_files.emplace_back(argument.substr(3), std::move(prefix));
      }
  }

  void lint_comments(const Comments& comments) {
    if (script_.is_test() || (!is_input() && is_named_as_test(path_)))
      find_dead_run_lines(comments, findings_);
    if (!script_.is_test() && !has_runner_ && (is_input() || !is_ir_))
      return;
    std::vector<Finding> dead;
    find_dead_checks(has_runner_ && !is_ir_ ? only_comments(comments) : comments, script_,
                     prefixes_, dead);
    // Rust's runner, for one, enables a prefix for each revision of a test.
    const bool has_hidden_prefix =
        !dead.empty() && ((has_runner_ && !is_ir_) || may_hide_prefixes(script_));
    bool has_misspelt = false;
    for (Finding& finding : dead) {
      const bool is_about_prefix = finding.rule != LintRule::misspelt_directive;
      has_misspelt |= !is_about_prefix;
      // A file without RUN lines may be no test at all, so only CHECK* counts as unused there.
      if (!is_about_prefix ||
          (!has_hidden_prefix && (script_.is_test() || finding.subject.starts_with("CHECK"))))
        findings_.push_back(std::move(finding));
    }
    // A misspelt directive may be the check that is missing. lit runs nothing in `Inputs`, where
    // such a file awaits its checks from a script.
    if (rules_.has(LintRule::prefix_without_checks) && !has_misspelt && is_meant_to_pass() &&
        !is_among_inputs())
      find_prefixes_without_checks(script_, text_, findings_);
  }

  /// Without the lines of code, among which `CHECK(x)` is a macro.
  static Comments only_comments(Comments comments) {
    std::erase_if(comments.words, [](const LeadingWord& word) { return !word.follows_marker; });
    return comments;
  }

  bool is_meant_to_pass() const { return !script_.always_xfails && script_.unsupported_line == 0; }

  void lint_positive_checks(std::string_view shown_path) {
    if (!rules_.has(LintRule::stale_check) || !is_meant_to_pass() || is_for_certain_llvms(script_))
      return;
    const CheckedOutputs outputs =
        has_runner_ ? CheckedOutputs{.of_success = prefixes_} : checked_outputs(script_);
    if (!outputs.of_success.empty())
      find_stale_checks(text_, outputs, shown_path, limits_, findings_);
  }

  /// A line gets one finding.
  void lint_negative_checks() {
    std::set<uint32_t> lines;
    for (const Finding& finding : findings_)
      if (finding.rule == LintRule::stale_check_not)
        lines.insert(finding.line);
    for (const Spelling& spelling : forbidden_)
      if (const StaleAnswer printed = ask_about_spelling(spelling.kind, spelling.text, limits_);
          printed && lines.insert(spelling.line).second)
        findings_.push_back(stale_negative_check(spelling, *printed));
  }

  /// Whether old intrinsics are what the test is about. That is so if it has "upgrade" in its name,
  /// or only reads and prints its module, as `llvm-as < %s | llvm-dis` does.
  bool tests_upgrades(const std::vector<ModuleUse>& uses) const {
    return contains_text(ascii::uppercased(file_name(path_)), "UPGRADE") ||
           (!uses.empty() && std::ranges::all_of(uses, [](const ModuleUse& use) {
             return use.only_reads_and_writes || use.tool == "verify-uselistorder";
           }));
  }

  bool is_deliberate(const Finding& finding, const std::vector<ModuleUse>& uses) const {
    // The module is never read as IR, or is meant to be rejected, as by `not llvm-as %s`.
    if (!uses.empty() && std::ranges::all_of(uses, [](const ModuleUse& use) {
          return use.depth == ReadDepth::none || (use.must_fail && use.only_reads_and_writes);
        }))
      return true;
    // The test checks LLVM's warning, passes -disable-auto-upgrade-debug-info, or is machine code,
    // which keeps its own debug locations.
    if (finding.rule == LintRule::debug_info_dropped)
      return is_input() || contains_text(text_, "debug info with an invalid version") ||
             contains_text(text_, "upgrade-debug-info") ||
             contains_text(text_, " debug-location !");
    return finding.rule != LintRule::unknown_intrinsic &&
           finding.rule != LintRule::made_up_intrinsic && tests_upgrades(uses);
  }

  void lint_modules() {
    using enum LintRule;
    if (!has_any_rule({unknown_intrinsic, wrong_intrinsic_suffix, upgraded_intrinsic,
                       outdated_intrinsic, debug_info_dropped, stale_check_not, made_up_intrinsic}))
      return;
    std::set<std::pair<uint32_t, LintRule>> found; // each variant of a text would report it again
    for (size_t i = 0; i < modules_.size(); ++i) {
      const ModuleSource& source = modules_[i];
      if (!may_have_module_findings(source.bytes()))
        continue;
      ModuleLint module = lint_module(source, limits_);
      if (!module.limit_passed.empty())
        lint_.limit_passed = module.limit_passed;
      match_forbidden_intrinsics(module);
      const std::vector<ModuleUse> uses =
          module.findings.empty() ? std::vector<ModuleUse>() : test_.uses_of(i, Verdict::valid);
      for (ModuleFinding& finding : module.findings) {
        finding.line = source.file_line(finding.line);
        // In a test `@llvm.foo` may stand for any intrinsic; elsewhere it is a mistake.
        if (finding.rule == LintRule::made_up_intrinsic && !lint_.is_test && !has_runner_)
          finding.rule = LintRule::unknown_intrinsic;
        if (!rules_.has(finding.rule) || is_deliberate(finding, uses) ||
            !found.emplace(finding.line, finding.rule).second)
          continue;
        if (finding.rule == LintRule::wrong_intrinsic_suffix)
          finding.edits = edits_for_suffix(finding.function, module);
        findings_.push_back(std::move(finding));
      }
    }
  }

  std::vector<LineEdit> edits_for_suffix(const std::string& name, const ModuleLint& module) {
    // In another part of the test, or after `sed`, the name may be right as it is.
    const auto is_whole_test = [&](const ModuleSource& source) {
      return source.part.empty() && source.bytes() == modules_.front().bytes() &&
             (!source.is_rewritten || has_suffix(path_, ".mir"));
    };
    if (!std::ranges::all_of(modules_, is_whole_test))
      return {};
    const auto renamed = std::ranges::find_if(
        module.renamed, [&](const auto& names) { return names.first == name; });
    // Two declarations must not get one name at once. The second is fixed once the first has been.
    if (new_names_.contains(renamed->second))
      return {};
    if (!renamer_)
      renamer_.emplace(text_);
    std::vector<LineEdit> edits = renamer_->edits(name, renamed->second);
    if (!edits.empty())
      new_names_.insert(renamed->second);
    return edits;
  }

  /// Decides the CHECK-NOT lines that name one of the module's own `llvm.*` functions. If that is
  /// no intrinsic, LLVM prints it as it is and the check can fail. If LLVM renames it, it cannot.
  void match_forbidden_intrinsics(const ModuleLint& module) {
    std::erase_if(forbidden_, [&](const Spelling& forbidden) {
      if (forbidden.kind != Spelling::Kind::intrinsic)
        return false;
      const auto is_matched = [&](const std::string& name) {
        return (name + '(').starts_with(forbidden.text);
      };
      if (std::ranges::any_of(module.unknown, is_matched))
        return true;
      for (const auto& [old_name, new_name] : module.renamed)
        if (old_name + '(' == forbidden.text) {
          findings_.push_back(stale_negative_check(forbidden, new_name));
          return true;
        }
      return false;
    });
  }

  void add_source_lines() {
    constexpr size_t longest = 4096;
    const std::string_view text = text_.substr(byte_order_mark_size(text_));
    std::ranges::sort(findings_, {}, &Finding::line);
    LineSeeker lines(text);
    for (Finding& finding : findings_) {
      if (finding.line != 0)
        finding.source_line =
            trim_end(rest_of_line(text.substr(lines.start_of(finding.line), longest), 0));
      if (finding.column == 0) {
        const std::optional<LitLine> keyword = find_lit_keyword(finding.source_line);
        finding.column = keyword ? keyword->offset + 1 : 1;
      }
    }
  }

  void finish() {
    std::erase_if(findings_, [&](const Finding& found) { return !rules_.has(found.rule); });
    // A patch whose lines were mended would no longer apply, and a backup would be none.
    if (has_any_suffix(path_, {".patch", ".diff", ".rej", ".orig", "~"}))
      for (Finding& finding : findings_)
        finding.edits.clear();
    add_source_lines();
    sort_findings(findings_);
    if (lint_.is_test || !findings_.empty())
      lint_.hash = hash_bytes(text_);
    for (Finding& finding : findings_)
      lint_.add(std::move(finding));
  }

  std::string_view path_;
  std::string_view text_;
  const LintRuleSet& rules_;
  const Limits& limits_;
  bool is_ir_;
  LitTest test_;
  const TestScript& script_;
  std::vector<ModuleSource> modules_;
  std::vector<std::string> prefixes_;
  /// It has no RUN lines, and a runner of the project's own reads its CHECK lines.
  bool has_runner_;
  std::vector<Spelling> forbidden_; ///< by the CHECK-NOT lines that are not yet decided
  std::set<std::string> new_names_; ///< that edits give to intrinsics
  std::optional<Renamer> renamer_;
  std::vector<Finding> findings_;
  FileLint lint_;
};

} // namespace

FileLint lint_file(std::string_view path, std::string_view text, const LintRuleSet& rules,
                   const Limits& limits, const Conventions& conventions,
                   std::string_view shown_path) {
  return FileLinter(path, text, rules, limits, conventions)
      .run(shown_path.empty() ? path : shown_path);
}

} // namespace irscan
