// Regular expressions and wildcards, both through RE2.
#include "index/query/matcher.h"

#include "support/characters.h"

#include <fmt/format.h>
#include <re2/filtered_re2.h>
#include <re2/re2.h>
#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <numeric>

namespace irscan {
namespace {

/// RE2 lowers the case of all Unicode and the index only of ASCII, so only ASCII is required.
std::string_view longest_ascii_run(std::string_view text) {
  std::string_view longest;
  for (size_t start = 0; start < text.size();) {
    const size_t end = ascii::run_end(text, start, [](unsigned char c) { return c < 0x80; });
    if (end - start > longest.size())
      longest = text.substr(start, end - start);
    start = end + 1;
  }
  return longest;
}

/// Finds the text that every match must have: for `(zext|sext) .* to`, one of "zext " and "sext ",
/// and " to". RE2 works out such a formula over `fragments`, but does not expose it. It only
/// answers whether a match is possible when a given set of them is present.
///
/// So fragments are added to a set one by one, shortest first, leaving out each that would make a
/// match possible. No match can do without all of those left out, so they are one requirement. They
/// count as present in the next round, which finds the next.
Requirements find_requirements(const re2::FilteredRE2& filter,
                               const std::vector<std::string>& fragments) {
  constexpr size_t most_fragments = 512;
  if (fragments.empty() || fragments.size() > most_fragments)
    return {};
  auto can_match = [&](const std::vector<int>& present) {
    std::vector<int> possible;
    filter.AllPotentials(present, &possible);
    return !possible.empty();
  };
  std::vector<int> undecided(fragments.size());
  std::iota(undecided.begin(), undecided.end(), 0);
  std::ranges::stable_sort(undecided, {}, [&](int number) { return fragments[number].size(); });

  Requirements requirements;
  constexpr size_t most_requirements = 8;
  for (std::vector<int> used; requirements.size() < most_requirements && !can_match(used);) {
    std::vector<int> present = used;
    Alternatives alternatives;
    std::erase_if(undecided, [&](int number) {
      present.push_back(number);
      if (!can_match(present))
        return false;
      present.pop_back();
      used.push_back(number);
      alternatives.push_back({std::string(longest_ascii_run(fragments[number]))});
      return true;
    });
    if (alternatives.empty())
      break;
    if (std::ranges::none_of(alternatives, &std::string::empty, &Literal::text))
      requirements.push_back(std::move(alternatives));
  }
  return requirements;
}

Requirements requirements_of(const RE2& regex) {
  re2::FilteredRE2 filter(/*min_atom_len=*/1);
  int id = 0;
  filter.Add(regex.pattern(), regex.options(), &id);
  std::vector<std::string> fragments;
  filter.Compile(&fragments);
  return find_requirements(filter, fragments);
}

class RegexMatcher : public Matcher {
public:
  RegexMatcher(std::string pattern, RE2::Options options, Span source)
      : pattern_(std::move(pattern)), options_(options) {
    options_.set_log_errors(false);
    options_.set_never_capture(true);
    if (!compiled().ok())
      throw QueryError(fmt::format("bad regular expression: {}", compiled().error()), source);
  }

  /// Each thread has its own, since an RE2 takes a lock for every line.
  const RE2& compiled() const {
    std::unique_ptr<RE2>& regex = by_thread_.local();
    if (!regex)
      regex = std::make_unique<RE2>(pattern_, options_);
    return *regex;
  }

  bool find(const Line& line, std::vector<std::string_view>* hits) const override {
    const RE2& regex = compiled();
    const re2::StringPiece text(line.text.data(), line.text.size());
    if (!hits)
      return regex.Match(text, 0, text.size(), RE2::UNANCHORED, nullptr, 0);
    const size_t known = hits->size();
    re2::StringPiece hit;
    for (size_t from = 0;
         from <= text.size() && regex.Match(text, from, text.size(), RE2::UNANCHORED, &hit, 1);) {
      // An empty hit is kept only to show that the line matched.
      if (!hit.empty() || hits->size() == known)
        hits->emplace_back(hit.data(), hit.size());
      from = hit.data() - text.data() + std::max<size_t>(hit.size(), 1);
    }
    return hits->size() > known;
  }

private:
  std::string pattern_;
  RE2::Options options_;
  mutable tbb::enumerable_thread_specific<std::unique_ptr<RE2>,
                                          std::allocator<std::unique_ptr<RE2>>>
      by_thread_;
};

} // namespace

std::unique_ptr<Matcher> make_regex_matcher(const Atom& atom) {
  auto matcher = std::make_unique<RegexMatcher>(atom.value, RE2::Options(), atom.source);
  matcher->requirements = requirements_of(matcher->compiled());
  return matcher;
}

std::unique_ptr<Matcher> make_wildcard_matcher(const Atom& atom, bool any_case) {
  auto boundary_at = [](char c) { return ascii::is_word(c) || c == '*' || c == '?' ? "\\b" : ""; };
  std::string pattern = boundary_at(atom.value.front());
  for (const char c : atom.value) {
    if (c == '*' || c == '?')
      pattern += c == '*' ? "\\w*" : "\\w";
    else if (ascii::is_letter(c) && any_case)
      pattern += fmt::format("(?i:{})", c);
    else
      pattern += fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
  }
  pattern += boundary_at(atom.value.back());
  auto matcher = std::make_unique<RegexMatcher>(pattern, RE2::Latin1, atom.source);
  matcher->requirements = wildcard_requirements(atom.value);
  if (std::ranges::all_of(atom.value, ascii::Set::alphanumeric_and("_*?")))
    for (Alternatives& piece : matcher->requirements)
      piece.front().token_pattern = ascii::lowered(atom.value);
  return matcher;
}

} // namespace irscan
