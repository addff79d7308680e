#include "rules/lint/ignores.h"

#include "support/characters.h"
#include "support/text.h"

namespace irscan {

Ignores::Ignores(std::string_view text, std::vector<Finding>& findings) {
  constexpr std::string_view mark = "irscan-ignore";
  static constexpr auto is_in_id = ascii::Set::alphanumeric_and("-_/");
  text.remove_prefix(byte_order_mark_size(text));
  LineCounter lines(text);
  for (size_t at = 0; (at = find_text(text, mark, at)) != text.npos;
       at = next_line_start(text, at)) {
    std::string_view rest = rest_of_line(text, at + mark.size());
    const bool is_for_file = consume(rest, "-file");
    if (!consume(rest, ":"))
      continue;
    const uint32_t line = lines.line_at(at);
    const char* const start_of_line = text.data() + line_start(text, at);
    LintRuleSet& rules = by_line_[is_for_file ? whole_file : line];
    // The list ends at the first name that no comma follows, so a reason may come after it.
    do {
      rest = trim_start(rest);
      const std::string_view id = rest.substr(0, ascii::run_end(rest, 0, is_in_id));
      rest = trim_start(rest.substr(id.size()));
      if (id == "all") {
        rules = LintRuleSet::all();
      } else if (const std::optional<LintRule> rule = find_lint_rule(id)) {
        rules.set(*rule, true);
      } else {
        findings.push_back({LintRule::misspelt_ignore, line,
                            uint32_t(id.data() - start_of_line + 1),
                            "this comment ignores no rule called '" + std::string(id) + "'",
                            advice_on_unknown_rule(id)});
        break;
      }
    } while (consume(rest, ","));
  }
}

bool Ignores::silences(const Finding& finding) const {
  return std::ranges::any_of(std::array{whole_file, finding.line, finding.line - 1},
                             [&](uint32_t line) {
                               const auto found = by_line_.find(line);
                               return found != by_line_.end() && found->second.has(finding.rule);
                             });
}

} // namespace irscan
