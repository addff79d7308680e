// Regular expressions and wildcards, both through RE2.
#include "index/query/matcher.h"

#include "support/characters.h"
#include "support/codec.h"
#include "support/interruptible.h"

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

/// RE2 compiles an expression that can never match to a single instruction, which fails.
bool needs_newline(const RE2& regex) {
  if (regex.pattern().find_first_of("\\\n") == std::string::npos)
    return false;
  RE2::Options options = regex.options();
  options.set_never_nl(true);
  return regex.ProgramSize() > 1 && RE2(regex.pattern(), options).ProgramSize() == 1;
}

/// Like `Matcher::find`. Before each call of RE2 it tells `may_read` how much of the text
/// is left, and stops if that says no: `/a.*b|a/` reads to the end of "aaa..." for every hit.
bool find_hits(const RE2& regex, std::string_view line, std::vector<std::string_view>* hits,
               const auto& may_read) {
  const re2::StringPiece text(line.data(), line.size());
  if (!hits)
    return may_read(text.size()) && regex.Match(text, 0, text.size(), RE2::UNANCHORED, nullptr, 0);
  const size_t known = hits->size();
  re2::StringPiece hit;
  for (size_t from = 0; from <= text.size() && may_read(text.size() - from) &&
                        regex.Match(text, from, text.size(), RE2::UNANCHORED, &hit, 1);) {
    // An empty hit is kept only to show that the line matched.
    if (!hit.empty() || hits->size() == known)
      hits->emplace_back(hit.data(), hit.size());
    from = hit.data() - text.data() + std::max<size_t>(hit.size(), 1);
  }
  return hits->size() > known;
}

bool to_the_end(size_t /*bytes*/) { return true; }

/// A hit, as one process tells another.
struct SentHit {
  uint64_t offset = 0;
  uint64_t size = 0;

  IRSCAN_FIELDS(offset, size)
};

/// At worst RE2 takes a step for each byte of text and each instruction of its program, so
/// `/a[ab]{900}c/` needs most of a minute for a line of 4 MB. A search that can be cancelled
/// therefore counts those steps, and asks now and then. A call of RE2 cannot be stopped, so one
/// that could take long is made in a process that can.
class RegexMatcher : public Matcher {
public:
  RegexMatcher(std::string pattern, RE2::Options options, Span source, Cancelled cancelled)
      : pattern_(std::move(pattern)), options_(options), cancelled_(std::move(cancelled)) {
    options_.set_log_errors(false);
    options_.set_never_capture(true);
    if (!compiled().ok())
      throw QueryError(fmt::format("bad regular expression: {}", compiled().error()), source);
    steps_per_byte_ = compiled().ProgramSize();
  }

  const RE2& compiled() const { return *of_this_thread().regex; }

  bool find(const Line& line, std::vector<std::string_view>* hits) const override {
    OfThread& own = of_this_thread();
    if (!cancelled_)
      return find_hits(*own.regex, line.text, hits, to_the_end);
    if (line.text.size() * steps_per_byte_ > most_steps_in_one_call)
      return !cancelled_() && find_interruptibly(*own.regex, line.text, hits);
    return find_hits(*own.regex, line.text, hits, [&](size_t bytes) {
      own.steps += bytes * steps_per_byte_;
      if (own.steps < steps_between_polls)
        return true;
      if (cancelled_())
        return false;
      own.steps = 0;
      return true;
    });
  }

private:
  // A step takes about 10 ns, and most expressions need far fewer than the worst.
  static constexpr uint64_t steps_between_polls = 1 << 20;
  static constexpr uint64_t most_steps_in_one_call = 32 << 20;

  /// Each thread has its own RE2, since one takes a lock for every line.
  struct OfThread {
    std::unique_ptr<RE2> regex;
    uint64_t steps = 0; ///< at worst, since `cancelled_` last said no
  };

  OfThread& of_this_thread() const {
    OfThread& own = by_thread_.local();
    if (!own.regex)
      own.regex = std::make_unique<RE2>(pattern_, options_);
    return own;
  }

  bool find_interruptibly(const RE2& regex, std::string_view line,
                          std::vector<std::string_view>* hits) const {
    const auto find_places = [&] {
      std::vector<std::string_view> found;
      if (find_hits(regex, line, hits ? &found : nullptr, to_the_end) && !hits)
        found.push_back(line);
      std::vector<SentHit> places;
      for (const std::string_view hit : found)
        places.push_back({Span::of(hit, line).begin, hit.size()});
      return encode(places);
    };
    const std::optional<std::string> reply = run_interruptibly(find_places, cancelled_);
    if (!reply)
      return false;
    const auto places = decode<std::vector<SentHit>>(*reply);
    if (hits)
      for (const auto [offset, size] : places)
        hits->push_back(line.substr(offset, size));
    return !places.empty();
  }

  std::string pattern_;
  RE2::Options options_;
  Cancelled cancelled_;
  uint64_t steps_per_byte_ = 0;
  mutable tbb::enumerable_thread_specific<OfThread, std::allocator<OfThread>> by_thread_;
};

} // namespace

std::unique_ptr<Matcher> make_regex_matcher(const Atom& atom, Cancelled cancelled) {
  auto matcher =
      std::make_unique<RegexMatcher>(atom.value, RE2::Options(), atom.source, std::move(cancelled));
  if (needs_newline(matcher->compiled()))
    throw QueryError("this regular expression needs a newline, and lines are searched one by one; "
                     "AND joins conditions on different lines, and 'irscan match' follows operands",
                     atom.source);
  matcher->requirements = requirements_of(matcher->compiled());
  return matcher;
}

std::unique_ptr<Matcher> make_wildcard_matcher(const Atom& atom, bool any_case,
                                               Cancelled cancelled) {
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
  auto matcher =
      std::make_unique<RegexMatcher>(pattern, RE2::Latin1, atom.source, std::move(cancelled));
  matcher->requirements = wildcard_requirements(atom.value);
  if (std::ranges::all_of(atom.value, ascii::Set::alphanumeric_and("_*?")))
    for (Alternatives& piece : matcher->requirements)
      piece.front().token_pattern = ascii::lowered(atom.value);
  return matcher;
}

} // namespace irscan
