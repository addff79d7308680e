// The route that gives the lint findings of the whole tree.
#include "tools/irscan/serve/api/call.h"

#include "scanner/lint/lint.h"
#include "tools/irscan/serve/tree_lint.h"

#include <fmt/format.h>

namespace irscan {
namespace {

const TreeLint::Result& wait_for_lint(const Call& call) {
  const TreeLint& lint = call.snapshot.lint.get(
      [&] { return TreeLint({call.snapshot.options().workspace, call.snapshot.limits()}); });
  do {
    if (const TreeLint::Result* result = lint.wait_for(std::chrono::milliseconds(50)))
      return *result;
  } while (!call.deadline.has_passed());
  throw HttpError(503, "the tree is still being linted; ask again");
}

struct RuleTotal {
  LintRule rule;
  uint64_t findings = 0;
  uint64_t files = 0;
  const LintedFile* last_file = nullptr;
};

} // namespace

Reply lint_route(const Call& call) {
  const Window window = Window::of(call.address, 100);
  const std::string_view id = call.address.text("rule");
  const std::optional<LintRule> wanted_rule = find_lint_rule(id);
  if (!id.empty() && !wanted_rule)
    throw HttpError(400, fmt::format("there is no lint rule '{}'", id));
  const TreeLint::Result& result = wait_for_lint(call);
  // The settings may have turned it on.
  if (wanted_rule && !text_of(*wanted_rule).is_default && !result.applied.has(*wanted_rule))
    throw HttpError(400,
                    fmt::format("{0} is off by default; 'irscan lint --enable {0}' runs it", id));

  std::vector<RuleTotal> totals;
  for (size_t rule = 0; rule < lint_rule_count; ++rule)
    totals.push_back({LintRule(rule)});
  std::vector<std::pair<const LintedFile*, const Finding*>> findings;
  for (const LintedFile& file : result.files) {
    if (call.snapshot.find(file.path) == nullptr)
      continue;
    for (const Finding& finding : file.findings) {
      RuleTotal& total = totals[size_t(finding.rule)];
      ++total.findings;
      total.files += std::exchange(total.last_file, &file) != &file;
      if (wanted_rule.value_or(finding.rule) == finding.rule)
        findings.emplace_back(&file, &finding);
    }
  }
  std::erase_if(totals, [](const RuleTotal& total) { return total.findings == 0; });
  std::ranges::stable_sort(totals, std::greater(), &RuleTotal::findings);

  return json_reply([&](JsonWriter& json) {
    json.objects("rules", totals, [&](const RuleTotal& total) {
      const LintRuleText& text = text_of(total.rule);
      json.member("id", text.id).member("summary", text.summary).member("help", text.help);
      json.member("findings", total.findings).member("files", total.files);
    });
    json.objects("findings", window.cut(json, findings), [&](const auto& found) {
      write_path(json, found.first->path);
      write_diagnostic(json, as_diagnostic(*found.second));
    });
    write_skipped_files(json, result.skipped);
  });
}

} // namespace irscan
