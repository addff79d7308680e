#include "tools/irscan/lint/rule_flags.h"

#include <ranges>

namespace irscan {

RuleFlags::RuleFlags(CommandLine& line) {
  line.list("--enable", enabled_, "ID", "Also apply this rule, or 'all'");
  line.list("--disable", disabled_, "ID",
            "Leave out this rule, or 'all' but those enabled by name");
}

RuleSwitches RuleFlags::switches() const {
  RuleSwitches switches;
  for (const bool is_on : {true, false})
    for (const std::string& list : is_on ? enabled_ : disabled_)
      for (const auto piece : std::views::split(list, ','))
        switches.add(std::string_view(piece.begin(), piece.end()), is_on);
  return switches;
}

} // namespace irscan
