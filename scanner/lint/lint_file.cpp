// The lints on comments and RUN lines work on the text alone (rules/lint/). Those on intrinsics and
// debug info give each of the test's modules to LLVM. This file runs both kinds, and drops the
// findings that the test as a whole shows to be deliberate.
#include "scanner/lint/lint_file.h"

#include "rules/lint/dead_checks.h"
#include "rules/lint/run_lines.h"
#include "rules/lit/lit_test.h"
#include "rules/lit/tools.h"
#include "scanner/lint/failures.h"
#include "scanner/lint/intrinsics.h"
#include "support/characters.h"
#include "support/hash.h"
#include "support/paths.h"
#include "support/text.h"

#include <fmt/format.h>

#include <map>
#include <set>

namespace irscan {
namespace {

/// Such a file may be a test whose only RUN line is misspelt.
bool is_named_as_test(std::string_view path) {
  return has_any_suffix(path, {".ll", ".mir", ".test", ".s", ".c", ".cpp"});
}

class FileLinter {
public:
  FileLinter(std::string_view path, std::string_view text, const LintRuleSet& rules,
             const Limits& limits)
      : path_(path), text_(text), rules_(rules), limits_(limits),
        is_ir_(has_any_suffix(path, {".ll", ".llir", ".mir"}) || path == "-"),
        test_(file_name(path), text, is_ir_), script_(test_.script()),
        modules_(test_.take_modules()), prefixes_(check_prefixes(script_)) {}

  FileLint run() {
    if (script_.is_test())
      note_test();

    const Comments comments = read_comments(text_, script_, prefixes_, is_ir_ && !is_split());
    if (!tests_filecheck(script_))
      lint_comments(comments);
    for (Spelling& spelling : forbidden_spellings(comments, script_, text_))
      lint_.forbidden.push_back({std::move(spelling)});
    lint_modules();
    if (rules_.has(LintRule::unchecked_failure) || rules_.has(LintRule::xfail_dies_early))
      lint_failures(test_, modules_, text_, limits_, lint_.findings);
    add_source_lines();
    return std::move(lint_);
  }

private:
  /// A file in `Inputs` has no RUN lines of its own, and other tests may use its checks.
  bool is_input() const { return !script_.is_test() && contains_text(path_, "/Inputs/"); }

  bool is_split() const {
    return std::ranges::count(script_.commands, "split-file", &ShellCommand::tool) != 0;
  }

  /// Notes what the lints that compare files need to know of this test.
  void note_test() {
    lint_.first_run_line =
        script_.commands.empty() ? script_.oversized_line : script_.commands[0].line;
    lint_.hash = hash_bytes(text_);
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
      find_dead_run_lines(comments, lint_.findings);
    if (!script_.is_test() && (is_input() || !is_ir_))
      return;
    std::vector<Finding> dead;
    find_dead_checks(comments, script_, prefixes_, dead);
    const bool has_hidden_prefix = !dead.empty() && may_hide_prefixes(script_);
    for (Finding& finding : dead) {
      const bool is_about_prefix = finding.rule != LintRule::misspelt_directive;
      // A file without RUN lines may be no test at all, so only CHECK* counts as unused there.
      if (!is_about_prefix ||
          (!has_hidden_prefix && (script_.is_test() || finding.subject.starts_with("CHECK"))))
        lint_.findings.push_back(std::move(finding));
    }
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
    constexpr LintRule needing_llvm[] = {
        LintRule::unknown_intrinsic,  LintRule::wrong_intrinsic_suffix,
        LintRule::upgraded_intrinsic, LintRule::outdated_intrinsic,
        LintRule::debug_info_dropped, LintRule::stale_check_not,
        LintRule::made_up_intrinsic};
    if (std::ranges::none_of(needing_llvm, [&](LintRule rule) { return rules_.has(rule); }))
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
      for (Finding& finding : module.findings) {
        finding.line = source.file_line(finding.line);
        // In a test `@llvm.foo` may stand for any intrinsic; elsewhere it is a mistake.
        if (finding.rule == LintRule::made_up_intrinsic && !script_.is_test())
          finding.rule = LintRule::unknown_intrinsic;
        if (rules_.has(finding.rule) && !is_deliberate(finding, uses) &&
            found.emplace(finding.line, finding.rule).second)
          lint_.findings.push_back(std::move(finding));
      }
    }
  }

  /// Decides the CHECK-NOT lines that name one of the module's own `llvm.*` functions. If that is
  /// no intrinsic, LLVM prints it as it is and the check can fail. If LLVM renames it, it cannot.
  void match_forbidden_intrinsics(const ModuleLint& module) {
    std::erase_if(lint_.forbidden, [&](const ForbiddenSpelling& forbidden) {
      if (forbidden.spelling.kind != Spelling::Kind::intrinsic)
        return false;
      const auto is_matched = [&](const std::string& name) {
        return (name + '(').starts_with(forbidden.spelling.text);
      };
      if (std::ranges::any_of(module.unknown, is_matched))
        return true;
      for (const auto& [old_name, new_name] : module.renamed)
        if (old_name + '(' == forbidden.spelling.text) {
          lint_.findings.push_back(stale_check_finding(forbidden, new_name));
          return true;
        }
      return false;
    });
  }

  void add_source_lines() {
    constexpr size_t longest = 4096;
    std::multimap<uint32_t, std::string*> wanted;
    for (Finding& finding : lint_.findings)
      wanted.emplace(finding.line, &finding.source_line);
    for (ForbiddenSpelling& forbidden : lint_.forbidden)
      wanted.emplace(forbidden.spelling.line, &forbidden.source_line);
    std::string_view rest = text_.substr(byte_order_mark_size(text_));
    std::string_view line;
    uint32_t number = 0;
    for (const auto& [its_number, source_line] : wanted) {
      for (; number < its_number; ++number)
        line = take_until(rest, '\n');
      *source_line = trim_end(line.substr(0, longest));
    }
    for (Finding& finding : lint_.findings)
      if (finding.column == 0) {
        const std::optional<LitLine> keyword = find_lit_keyword(finding.source_line);
        finding.column = keyword ? keyword->offset + 1 : 1;
      }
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
  FileLint lint_;
};

} // namespace

FileLint lint_file(std::string_view path, std::string_view text, const LintRuleSet& rules,
                   const Limits& limits) {
  return FileLinter(path, text, rules, limits).run();
}

Finding stale_check_finding(const ForbiddenSpelling& forbidden, std::string_view printed_instead) {
  const Spelling& spelling = forbidden.spelling;
  std::string_view written = spelling.text;
  written.remove_suffix(written.ends_with('('));
  return {.rule = LintRule::stale_check_not,
          .line = spelling.line,
          .column = std::max<uint32_t>(spelling.column, 1),
          .message =
              fmt::format("LLVM never prints '{}' like this, so the check cannot fail", written),
          .fix = printed_instead.empty() ? "" : fmt::format("LLVM prints '{}'", printed_instead),
          .source_line = forbidden.source_line};
}

} // namespace irscan
