#include "index/query/spelling.h"

#include "support/characters.h"
#include "support/edit_distance.h"

#include <fmt/format.h>

#include <algorithm>

namespace irscan {

/// On a mismatch, the last `*` takes one more character and matching goes on from there. Earlier
/// stars never need to take more.
bool matches_wildcards(std::string_view pattern, std::string_view name) {
  size_t after_star = 0;
  size_t star_took_up_to = 0;
  size_t place = 0;
  for (size_t offset = 0; offset < name.size();) {
    const char wanted = place < pattern.size() ? pattern[place] : '\0';
    if (wanted == '*') {
      after_star = ++place;
      star_took_up_to = offset;
    } else if (place < pattern.size() && (wanted == '?' || wanted == name[offset])) {
      ++place;
      ++offset;
    } else if (after_star > 0) {
      place = after_star;
      offset = ++star_took_up_to;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', place) == std::string_view::npos;
}

std::string_view nearest_name(std::string_view typed, std::span<const std::string_view> names) {
  const std::string wanted = ascii::lowered(typed);
  std::string_view nearest;
  // About one edit in three characters is allowed, and four at most.
  size_t least = std::min<size_t>((wanted.size() + 1) / 3, 4) + 1;
  for (const std::string_view name : names) {
    if (std::max(name.size(), wanted.size()) - std::min(name.size(), wanted.size()) >= least)
      continue; // without making the copy in lower case
    const size_t distance = edit_distance(wanted, ascii::lowered(name), least - 1);
    if (distance < least) {
      least = distance;
      nearest = name;
    }
  }
  return nearest;
}

std::string describe_unknown(std::string_view noun, std::string_view typed,
                             std::span<const std::string_view> names, std::string_view advice) {
  const std::string sentence = fmt::format("unknown {} '{}'", noun, typed);
  if (const std::string_view nearest = nearest_name(typed, names); !nearest.empty())
    return fmt::format("{}; did you mean '{}'?", sentence, nearest);
  return advice.empty() ? sentence : fmt::format("{}; {}", sentence, advice);
}

size_t choose_name(const Atom& atom, std::string_view noun,
                   std::span<const std::string_view> names) {
  if (const auto found = std::ranges::find(names, atom.value); found != names.end())
    return found - names.begin();
  std::string choices = "choose from";
  for (const std::string_view name : names)
    choices += fmt::format("{} {}", name == names.front() ? "" : ",", name);
  throw QueryError(describe_unknown(noun, atom.value, names, choices), atom.source);
}

} // namespace irscan
