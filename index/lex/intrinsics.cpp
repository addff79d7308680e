// The list has a line for each intrinsic, in sorted order, with `*` after a name that takes a type
// suffix. A search bisects its bytes, so a list that comes from the index needs no parsing.
#include "index/lex/intrinsics.h"

#include "index/query/spelling.h"
#include "support/characters.h"
#include "support/text.h"

#include <algorithm>

namespace irscan {
namespace {

constexpr char overloaded_mark = '*';

IntrinsicNames::Entry entry_of(std::string_view line) {
  const bool is_overloaded = line.ends_with(overloaded_mark);
  return {line.substr(0, line.size() - size_t{is_overloaded}), is_overloaded};
}

/// Removes such as "i32" or "nxv4" from the front of `text`.
bool consume_numbered(std::string_view& text, std::string_view prefix) {
  const size_t end = ascii::run_end(text, prefix.size(), ascii::is_digit);
  if (!text.starts_with(prefix) || end == prefix.size())
    return false;
  text.remove_prefix(end);
  return true;
}

} // namespace

TypeSuffix read_type_suffix(std::string_view suffix) {
  TypeSuffix result{.is_well_formed = true};
  bool follows_structure = false; // whose name may hold anything, dots too: `p0s_struct.a.bs`
  while (!suffix.empty()) {
    // A part is a run of pointers, vectors and arrays, and then what the last of them holds.
    std::string_view part = take_until(suffix, '.');
    if (std::string_view pointee = part; consume_numbered(pointee, "p") && !pointee.empty())
      result.has_typed_pointer = true;
    bool is_complete = false;
    while (true) {
      if (consume_numbered(part, "p"))
        is_complete = true;
      else if (consume_numbered(part, "nxv") || consume_numbered(part, "v") ||
               consume_numbered(part, "a"))
        is_complete = false;
      else
        break;
    }
    follows_structure |=
        part.starts_with("s_") || part.starts_with("sl_") || part.starts_with("f_");
    is_complete |= consume_numbered(part, "i") || consume_numbered(part, "f") ||
                   consume(part, "bf16") || consume(part, "ppcf128") || consume(part, "x86mmx") ||
                   consume(part, "isVoid");
    result.is_well_formed &= follows_structure || (is_complete && part.empty());
  }
  return result;
}

std::string IntrinsicNames::make_list(std::vector<Entry> entries) {
  std::ranges::stable_sort(entries, {}, &Entry::name); // quick on runs that are sorted already
  std::string list;
  for (const auto& [name, is_overloaded] : entries)
    list.append(name).append(size_t{is_overloaded}, overloaded_mark).push_back('\n');
  return list;
}

IntrinsicNames::Entry IntrinsicNames::first_from(std::string_view name) const {
  size_t low = 0; // both are starts of lines
  size_t high = list_.size();
  while (low < high) {
    const size_t middle = line_start(list_, low + (high - low) / 2);
    if (entry_of(rest_of_line(list_, middle)).name < name)
      low = next_line_start(list_, middle);
    else
      high = middle;
  }
  return entry_of(rest_of_line(list_, low));
}

// As LLVM does it: follow the name part by part for as long as some intrinsic starts so, and try
// only the first of those. So "llvm.memcpy.foo" is a memcpy, but "llvm.memcpy.element.foo" is not.
IntrinsicNames::Entry IntrinsicNames::find(std::string_view name) const {
  if (!name.starts_with(intrinsic_prefix))
    return {};
  Entry candidate;
  for (size_t end = intrinsic_prefix.size() - 1; end < name.size();) {
    end = std::min(name.find('.', end + 1), name.size());
    const Entry first = first_from(name.substr(0, end));
    if (!first.name.starts_with(name.substr(0, end)))
      break;
    candidate = first;
  }
  const bool fits = consume(name, candidate.name) &&
                    (name.empty() || (candidate.is_overloaded && name.front() == '.'));
  return fits ? candidate : Entry{};
}

std::string_view IntrinsicNames::base_name(std::string_view name) const {
  if (const Entry known = find(name))
    return known.name;
  constexpr size_t longest_name = 256;
  for (size_t dot = intrinsic_prefix.size(); (dot = name.find('.', dot + 1)) < longest_name;)
    if (read_type_suffix(name.substr(dot + 1)).is_well_formed)
      return name.substr(0, dot);
  return name;
}

bool IntrinsicNames::knows(std::string_view name) const {
  const Entry known = find(name);
  return known &&
         read_type_suffix(name.substr(std::min(known.name.size() + 1, name.size()))).is_well_formed;
}

bool IntrinsicNames::has_name_starting_with(std::string_view start) const {
  return first_from(start).name.starts_with(start);
}

std::string_view IntrinsicNames::nearest(std::string_view name) const {
  // The prefix that all names share would make any two of them seem near.
  std::vector<std::string_view> stems = names();
  for (std::string_view& stem : stems)
    stem.remove_prefix(intrinsic_prefix.size());
  consume(name, intrinsic_prefix);
  const std::string_view stem = nearest_name(name, stems);
  return stem.empty() ? stem : first_from(std::string(intrinsic_prefix).append(stem)).name;
}

std::vector<std::string_view> IntrinsicNames::names() const {
  std::vector<std::string_view> all;
  for (std::string_view rest = list_; !rest.empty();)
    all.push_back(entry_of(take_until(rest, '\n')).name);
  return all;
}

} // namespace irscan
