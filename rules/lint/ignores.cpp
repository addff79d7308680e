#include "rules/lint/ignores.h"

#include "support/characters.h"
#include "support/text.h"

namespace irscan {

namespace {

/// Takes the first word off `rest`. It may be in brackets, as a finding shows its rule.
std::string_view take_rule_id(std::string_view& rest) {
  static constexpr auto is_in_id = ascii::Set::alphanumeric_and("-_/");
  rest = trim_start(rest);
  consume(rest, "[");
  const std::string_view id = rest.substr(0, ascii::run_end(rest, 0, is_in_id));
  rest.remove_prefix(id.size());
  consume(rest, "]");
  rest = trim_start(rest);
  return id;
}

} // namespace

Ignores::Ignores(std::string_view text, std::vector<Finding>& findings) {
  constexpr std::string_view mark = "irscan-ignore";
  text.remove_prefix(byte_order_mark_size(text));
  LineCounter lines(text);
  for (size_t at = 0; (at = find_text(text, mark, at)) != text.npos;
       at = next_line_start(text, at)) {
    const uint32_t line = lines.line_at(at);
    const auto report = [&](const char* place, std::string message, std::string fix) {
      const uint32_t column = place - text.data() - line_start(text, at) + 1;
      findings.push_back(
          {LintRule::misspelt_ignore, line, column, std::move(message), std::move(fix)});
    };
    std::string_view rest = rest_of_line(text, at + mark.size());
    const bool is_for_file = consume(rest, "-file");
    if (!consume(rest, ":")) {
      take_until(rest, ' '); // the rest of `irscan-ignore-next-line:`
      if (find_lint_rule(take_rule_id(rest)))
        report(text.data() + at, "this comment silences nothing",
               "write 'irscan-ignore:' or 'irscan-ignore-file:'");
      continue;
    }
    LintRuleSet& rules = by_line_[is_for_file ? whole_file : line];
    // A reason may follow the list, even after a comma. Every rule's id has a dash, and few words.
    for (bool is_first = true, follows_comma = false;; is_first = false) {
      const std::string_view id = take_rule_id(rest);
      if (id == "all" && (is_first || (follows_comma && rest.empty()))) {
        rules = LintRuleSet::all();
      } else if (const std::optional<LintRule> rule = find_lint_rule(id)) {
        rules.set(*rule, true);
      } else {
        if (is_first || (follows_comma && contains_text(id, "-")))
          report(id.data(),
                 id.empty() ? "this comment names no lint rule"
                            : "'" + std::string(id) + "' is no lint rule",
                 advice_on_unknown_rule(id));
        break;
      }
      follows_comma = consume(rest, ",");
    }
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
