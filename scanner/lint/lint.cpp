#include "scanner/lint/lint.h"

#include "index/lex/language.h"
#include "scanner/inputs/input.h"
#include "scanner/lint/lint_file.h"
#include "scanner/lint/spellings.h"
#include "scanner/scan/diagnostics.h"
#include "support/paths.h"
#include "support/stopwatch.h"
#include "support/text.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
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
};

void find_files(Lint& lint) {
  Workspace& workspace = lint.result.workspace = open_workspace(lint.options.workspace);
  lint.result.tree = workspace.even_if_damaged([&] { return walk(workspace); });
  for (const TreeFile& file : lint.result.tree.files) {
    const Root& root = workspace.roots[file.root];
    lint.result.files.push_back({root.show(file.path), root.below(file.path)});
  }
}

void lint_one_file(Lint& lint, size_t number) {
  const TreeFile& file = lint.result.tree.files[number];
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
    lint.files[number] = lint_file(file.path, contents.bytes(), lint.options.rules, limits);
  if (!lint.files[number].limit_passed.empty())
    lint.errors[number] = "its IR was not linted: " + lint.files[number].limit_passed;
  if (kind == FileKind::text && has_lone_cr(rest_of_line(contents.bytes(), 0)) &&
      (has_suffix(file.path, ".ll") || contains_text(contents.bytes(), "RUN:")))
    lint.errors[number] = fmt::format("its checks are lost: {}", lone_cr_hint);
  if (is_module_with_nuls && lint.files[number].first_run_line == 0) // as in UTF-16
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

/// Asks LLVM once about each spelling, however many tests forbid it. A line gets one finding.
void find_stale_checks(Lint& lint) {
  std::set<SpellingKey> spellings;
  for (const FileLint& file : lint.files)
    for (const ForbiddenSpelling& forbidden : file.forbidden)
      spellings.emplace(forbidden.spelling.kind, forbidden.spelling.text);
  if (spellings.empty())
    return;
  const auto stale = find_stale_spellings(spellings, lint.options.limits);
  for (FileLint& file : lint.files) {
    std::set<uint32_t> lines;
    for (const Finding& finding : file.findings)
      if (finding.rule == LintRule::stale_check_not)
        lines.insert(finding.line);
    for (const ForbiddenSpelling& forbidden : file.forbidden)
      if (const auto found = stale.find({forbidden.spelling.kind, forbidden.spelling.text});
          found != stale.end() && lines.insert(forbidden.spelling.line).second)
        file.findings.push_back(stale_check_finding(forbidden, found->second));
  }
}

/// A prefix of `a.ll` is in use if another test runs `FileCheck %S/a.ll` with it.
void drop_prefixes_enabled_elsewhere(Lint& lint) {
  std::set<std::pair<std::string, std::string>> enabled;
  for (size_t i = 0; i < lint.files.size(); ++i)
    for (const auto& [path, prefix] : lint.files[i].prefixes_for_other_files)
      enabled.emplace(normal_path(join_path(folder_of(lint.result.tree.files[i].path), path)),
                      prefix);
  for (size_t i = 0; i < lint.files.size() && !enabled.empty(); ++i)
    std::erase_if(lint.files[i].findings, [&](const Finding& finding) {
      return enabled.contains({std::string(lint.result.tree.files[i].path), finding.subject});
    });
}

/// Two copies of `RUN: opt %S/input.ll` read different inputs unless they share a folder.
void find_identical_tests(Lint& lint) {
  std::map<std::tuple<uint64_t, uint64_t, std::string_view>, size_t> first_with;
  for (size_t i = 0; i < lint.files.size(); ++i) {
    FileLint& file = lint.files[i];
    const TreeFile& found = lint.result.tree.files[i];
    if (file.first_run_line == 0)
      continue;
    const std::string_view folder = file.names_other_files ? folder_of(found.path) : "";
    const size_t first =
        first_with.try_emplace({file.hash, found.stamp.size, folder}, i).first->second;
    if (first == i)
      continue;
    file.findings.push_back(
        {LintRule::identical_test, 1, 1,
         fmt::format("this test is identical to '{}'",
                     relative_path(lint.result.tree.files[first].path, folder_of(found.path))),
         "delete one of them, or make them differ as was meant"});
  }
}

void gather(Lint& lint) {
  LintResult& result = lint.result;
  for (const SkippedFile& skipped : result.tree.skipped)
    if (skipped.is_error)
      result.skipped.push_back(skipped);
  for (size_t i = 0; i < lint.files.size(); ++i) {
    LintedFile& file = result.files[i];
    file.is_test = lint.files[i].first_run_line != 0;
    file.findings = std::move(lint.files[i].findings);
    std::erase_if(file.findings,
                  [&](const Finding& found) { return !lint.options.rules.has(found.rule); });
    std::ranges::sort(file.findings, {}, [](const Finding& found) {
      return std::tie(found.line, found.column, found.rule, found.message);
    });
    if (!lint.errors[i].empty())
      result.skipped.push_back(
          {file.path, lint.errors[i], lint.errors[i].starts_with("unreadable")});
  }
  std::ranges::sort(result.skipped, {}, &SkippedFile::path);
}

} // namespace

LintResult lint(const LintOptions& options) {
  Stopwatch stopwatch;
  Lint lint{options};
  find_files(lint);
  lint_each_file(lint);
  if (options.rules.has(LintRule::stale_check_not))
    find_stale_checks(lint);
  drop_prefixes_enabled_elsewhere(lint);
  find_identical_tests(lint);
  gather(lint);
  lint.result.seconds = stopwatch.seconds();
  return std::move(lint.result);
}

} // namespace irscan
