#include "engine/match_table.h"

#include "index/match/matcher.h"
#include "index/match/stored_table.h"

namespace irscan {

MatchTableJob::Reply match_table(const MatchTableJob& job, std::string_view input) {
  const auto pattern = decode<Pattern>(job.pattern);
  StoredTable stored(input);
  TableMatcher matcher(stored.table(), pattern, job.ordered);
  std::vector<PlacedMatch> matches;
  if (!matcher.may_match_any_function())
    return matches;
  while (stored.next_function()) {
    if (!matcher.may_match_function())
      continue;
    stored.read_operands();
    for (const InstructionMatch& found : matcher.find_matches()) {
      PlacedMatch& placed = matches.emplace_back();
      placed.line = stored.line_of(found.instructions.front());
      if (placed.line == 0)
        return std::nullopt;
      if (!job.wants_details)
        continue;
      for (const ValueId related : std::span(found.instructions).subspan(1))
        placed.related_lines.push_back(stored.line_of(related));
      for (const auto& [name, value] : found.bindings)
        if (placed.bindings.emplace_back(name, stored.text_of(value)).second.empty())
          return std::nullopt;
      if (pattern.binds_type)
        placed.bindings.emplace_back(type_binding,
                                     stored.table().type_of(found.instructions.front()));
    }
  }
  return matches;
}

} // namespace irscan
