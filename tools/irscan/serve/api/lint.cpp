// Lints one file when it is shown, along with the few others that bear on its findings.
#include "tools/irscan/serve/api/findings.h"

#include "scanner/lint/lint.h"
#include "support/paths.h"
#include "tools/irscan/serve/api/result_page.h"

namespace irscan {
namespace {

constexpr uint32_t most_borrowers = 100;
constexpr double longest_lint_seconds = 2;

/// Tests that name the file, and so may use its CHECK lines.
std::vector<std::string> possible_borrowers(const Call& call, const ScannedFile& file) {
  const Query query = Query::group(
      {{Field::refs, std::string(file_name(file.path)), Atom::Form::quoted}, {Field::in, "run"}});
  const ResultPage page =
      search_page(call, query, call.search_options(query),
                  {{0, most_borrowers}, 0, 0, Counting::none}, SortOrder::fullpath);
  std::vector<std::string> paths;
  for (const FileHits& hits : page.hits())
    paths.push_back(join_path(".", hits.path));
  return paths;
}

/// The first of all the files with the same bytes, and the first in the same folder.
std::vector<std::string> first_copies(const Snapshot& snapshot, const ScannedFile& file) {
  std::vector<std::string> paths;
  for (const ScannedFile& other : snapshot.scan()->files) {
    const bool is_copy = other.hash == file.hash && other.size == file.size;
    const bool is_beside = is_copy && folder_of(other.path) == folder_of(file.path);
    if (is_beside || (is_copy && paths.empty()))
      paths.push_back(join_path(".", other.path));
    if (is_beside)
      break;
  }
  return paths;
}

std::vector<Finding> lint_among(const Call& call, const ScannedFile& file,
                                std::vector<std::string> paths) {
  LintOptions options{{.paths = std::move(paths), .no_index = true}, call.snapshot.limits()};
  options.workspace.paths.push_back(join_path(".", file.path));
  options.limits.timeout_seconds = std::min(options.limits.timeout_seconds, longest_lint_seconds);
  LintResult result;
  call.run_llvm([&] { result = lint(options); });
  const auto linted = std::ranges::find(result.files, file.path, &LintedFile::path);
  return linted == result.files.end() ? std::vector<Finding>() : std::move(linted->findings);
}

} // namespace

std::vector<Diagnostic> lint_findings(const Call& call, const ScannedFile& file) {
  std::vector<std::string> others = first_copies(call.snapshot, file);
  std::vector<Finding> findings = lint_among(call, file, others);
  if (!std::ranges::all_of(findings, &std::string::empty, &Finding::subject)) {
    std::ranges::move(possible_borrowers(call, file), std::back_inserter(others));
    findings = lint_among(call, file, others);
  }
  std::vector<Diagnostic> warnings;
  warnings.reserve(findings.size());
  for (Finding& finding : findings)
    warnings.push_back({.rule = std::string(text_of(finding.rule).id),
                        .severity = Severity::warning,
                        .line = finding.line,
                        .column = finding.column,
                        .message = std::move(finding.message),
                        .hint = std::move(finding.fix)});
  return warnings;
}

} // namespace irscan
