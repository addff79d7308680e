#include "scanner/lint/lint.h"

#include "index/lex/language.h"
#include "scanner/inputs/input.h"
#include "scanner/lint/fix.h"
#include "scanner/lint/lint_file.h"
#include "scanner/scan/diagnostics.h"
#include "support/descriptor.h"
#include "support/hash.h"
#include "support/paths.h"
#include "support/replace_file.h"
#include "support/stopwatch.h"
#include "support/text.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <map>
#include <set>
#include <tuple>

namespace irscan {
namespace {

struct Lint {
  const LintOptions& options;
  LintResult result;
  std::vector<FileLint> files;
  std::vector<std::string> errors; ///< for each file
  /// A file, and a prefix of its own that another test enables.
  std::set<std::pair<std::string, std::string>> enabled_elsewhere;
};

void find_files(Lint& lint) {
  Workspace& workspace = lint.result.workspace = open_workspace(lint.options.workspace);
  lint.result.tree = workspace.even_if_damaged([&] { return walk(workspace); });
  for (const TreeFile& file : lint.result.tree.files) {
    const Root& root = workspace.roots[file.root];
    lint.result.files.push_back({root.show(file.path), root.below(file.path)});
  }
}

FileLint lint_text_of(const Lint& lint, size_t number, std::string_view text) {
  const TreeFile& file = lint.result.tree.files[number];
  const LintedFile& linted = lint.result.files[number];
  return lint_file(file.path, text, linted.rules, lint.options.limits, *file.conventions,
                   linted.path);
}

void lint_one_file(Lint& lint, size_t number) {
  const TreeFile& file = lint.result.tree.files[number];
  lint.result.files[number].rules = lint.result.workspace.roots[file.root].settings->lint_rules_for(
      file.path, lint.options.switches);
  const Limits& limits = lint.options.limits;
  if (is_manual(file.path))
    return;
  if (file.stamp.size > limits.max_size) {
    lint.errors[number] = "larger than --max-size";
    return;
  }
  const FileContents contents = contents_of(file, lint.result.workspace, limits.max_size);
  if (!contents) {
    lint.errors[number] = "unreadable: " + contents.error();
    return;
  }
  const FileKind kind = classify_file(file.path, contents.bytes());
  const bool is_module_with_nuls = kind == FileKind::binary && has_suffix(file.path, ".ll");
  if (kind == FileKind::text || is_module_with_nuls)
    lint.files[number] = lint_text_of(lint, number, contents.bytes());
  if (!lint.files[number].limit_passed.empty())
    lint.errors[number] = "its IR was not linted: " + lint.files[number].limit_passed;
  if (kind == FileKind::text && has_lone_cr(rest_of_line(contents.bytes(), 0)) &&
      (has_suffix(file.path, ".ll") || contains_text(contents.bytes(), "RUN:")))
    lint.errors[number] = fmt::format("its checks are lost: {}", lone_cr_hint);
  if (is_module_with_nuls && !lint.files[number].is_test) // as in UTF-16
    lint.errors[number] = "binary";
  if (contents.shrank()) {
    lint.errors[number] = std::string("unreadable: ") + FileContents::shrank_reason;
    lint.files[number] = {};
  }
}

void lint_each_file(Lint& lint) {
  lint.files.resize(lint.result.files.size());
  lint.errors.resize(lint.files.size());
  std::atomic<uint64_t> done = 0;
  tbb::parallel_for(
      tbb::blocked_range<size_t>(0, lint.files.size(), 16),
      [&](const auto& range) {
        for (size_t number = range.begin(); number < range.end(); ++number)
          lint_one_file(lint, number);
        if (lint.options.on_progress)
          lint.options.on_progress(done += range.size(), lint.files.size());
      },
      tbb::simple_partitioner());
}

void drop_findings_on_live_prefixes(const Lint& lint, size_t number, FileLint& file) {
  const auto is_live = [&](const Finding& finding) {
    return lint.enabled_elsewhere.contains(
        {std::string(lint.result.tree.files[number].path), finding.subject});
  };
  std::erase_if(file.findings, is_live);
  std::erase_if(file.ignored, is_live);
}

/// A prefix of `a.ll` is in use if another test runs `FileCheck %S/a.ll` with it.
void drop_prefixes_enabled_elsewhere(Lint& lint) {
  for (size_t i = 0; i < lint.files.size(); ++i)
    for (const auto& [path, prefix] : lint.files[i].prefixes_for_other_files)
      lint.enabled_elsewhere.emplace(
          normal_path(join_path(folder_of(lint.result.tree.files[i].path), path)), prefix);
  for (size_t i = 0; i < lint.files.size() && !lint.enabled_elsewhere.empty(); ++i)
    drop_findings_on_live_prefixes(lint, i, lint.files[i]);
}

/// `real_path` has no links. Returns why the file was left alone, if it was.
std::string fix_one_file(Lint& lint, size_t number, const std::string& real_path) {
  constexpr const char* has_changed = "it has changed since it was read";
  const FileContents contents(real_path);
  if (!contents)
    return contents.error();
  if (hash_bytes(contents.bytes()) != lint.files[number].hash)
    return has_changed;
  FixedText fixed = fix_text(
      contents.bytes(), lint.files[number],
      [&](const Finding& finding) { return is_fixed_with(lint.options.switches, finding); },
      [&](std::string_view text) {
        FileLint again = lint_text_of(lint, number, text);
        drop_findings_on_live_prefixes(lint, number, again);
        return again;
      });
  LintedFile& linted = lint.result.files[number];
  if (lint.options.fixing == Fixing::to_patch)
    linted.patch = unified_diff(relative_path(real_path, lint.result.workspace.current_folder),
                                contents.bytes(), fixed.text);
  else if (StampedFile::of(real_path).stamp != contents.stamp())
    return has_changed;
  else if (!may_write(real_path) || !replace_file(real_path, fixed.text))
    return last_error();
  linted.fixes = fixed.fixes;
  lint.files[number] = std::move(fixed.lint);
  return {};
}

std::string without_links(std::string_view path) {
  std::error_code gone;
  return std::filesystem::weakly_canonical(path, gone);
}

/// The numbers of the files that have something to fix, by their paths without links. A link in a
/// tree that was only cloned must not make irscan write outside it.
std::map<std::string, std::vector<size_t>> files_to_fix(Lint& lint) {
  std::set<std::string, std::less<>> roots;
  for (const Root& root : lint.result.workspace.roots)
    roots.insert(without_links(root.path));
  std::map<std::string, std::vector<size_t>> by_real_path;
  for (size_t i = 0; i < lint.files.size(); ++i) {
    if (std::ranges::none_of(lint.files[i].findings, [&](const Finding& found) {
          return is_fixed_with(lint.options.switches, found);
        }))
      continue;
    const std::string path = without_links(lint.result.tree.files[i].path);
    if (find_upward(path, [&](std::string_view above) { return roots.contains(above); }))
      by_real_path[path].push_back(i);
    else
      lint.errors[i] = "left as it is, since a link leads out of the PATHs to it";
  }
  return by_real_path;
}

/// A file that links give several paths is fixed once.
void fix_files(Lint& lint) {
  const auto by_real_path = files_to_fix(lint);
  tbb::parallel_for_each(by_real_path, [&](const auto& file) {
    const auto& [real_path, numbers] = file;
    const std::string problem = fix_one_file(lint, numbers.front(), real_path);
    for (const size_t number : numbers)
      if (!problem.empty()) {
        lint.errors[number] = "not fixed: " + problem;
      } else if (number != numbers.front() && lint.options.fixing == Fixing::in_files) {
        lint_one_file(lint, number);
        drop_findings_on_live_prefixes(lint, number, lint.files[number]);
      }
  });
}

/// Two copies of `RUN: opt %S/input.ll` read different inputs unless they share a folder. And the
/// suffix tells a compiler's driver the language, so `a.c` and `a.s` are different tests.
void find_identical_tests(Lint& lint) {
  std::map<std::tuple<uint64_t, std::string_view, std::string_view>, size_t> first_with;
  for (size_t i = 0; i < lint.files.size(); ++i) {
    FileLint& file = lint.files[i];
    const TreeFile& found = lint.result.tree.files[i];
    if (!file.is_test)
      continue;
    const std::string_view folder = file.names_other_files ? folder_of(found.path) : "";
    const size_t first =
        first_with.try_emplace({file.hash, suffix_of(found.path), folder}, i).first->second;
    if (first == i || !lint.result.files[i].rules.has(LintRule::identical_test))
      continue;
    // Deleting the target of a link would lose both.
    if (without_links(found.path) == without_links(lint.result.tree.files[first].path))
      continue;
    file.add({LintRule::identical_test, 1, 1,
              fmt::format("this test is identical to '{}'",
                          relative_path(lint.result.tree.files[first].path, folder_of(found.path))),
              "delete one of them, or make them differ as was meant"});
    sort_findings(file.findings);
  }
}

void gather(Lint& lint) {
  LintResult& result = lint.result;
  for (const SkippedFile& skipped : result.tree.skipped)
    if (skipped.is_error)
      result.skipped.push_back(skipped);
  for (size_t i = 0; i < lint.files.size(); ++i) {
    LintedFile& file = result.files[i];
    file.is_test = lint.files[i].is_test;
    file.findings = std::move(lint.files[i].findings);
    file.ignored = lint.files[i].ignored.size();
    if (const std::string& error = lint.errors[i]; !error.empty())
      result.skipped.push_back(
          {file.path, error, error.starts_with("unreadable") || error.starts_with("not fixed")});
  }
  std::ranges::sort(result.skipped, {}, &SkippedFile::path);
}

} // namespace

bool is_fixed_with(const RuleSwitches& switches, const Finding& finding) {
  return !finding.edits.empty() && (finding.rule != LintRule::wrong_intrinsic_suffix ||
                                    switches.enables_by_name(finding.rule));
}

LintResult lint(const LintOptions& options) {
  Stopwatch stopwatch;
  Lint lint{options};
  find_files(lint);
  lint_each_file(lint);
  drop_prefixes_enabled_elsewhere(lint);
  if (options.fixing != Fixing::none)
    fix_files(lint);
  find_identical_tests(lint);
  gather(lint);
  lint.result.seconds = stopwatch.seconds();
  return std::move(lint.result);
}

} // namespace irscan
