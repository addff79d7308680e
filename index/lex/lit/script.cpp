// Three steps turn a file into commands:
//
//   1. Find the keywords. Every text file of a scan is searched, so this looks only at colons, and
//      with AVX2 only at those after two letters that can end a keyword.
//   2. Join lines that end in a backslash, and expand DEFINE: names and %if.
//   3. Split each line into commands, as a shell would (shell.h).
#include "index/lex/lit/script.h"

#include "index/lex/lit/conditions.h"
#include "support/text.h"

#include <cstdint>
#include <map>
#include <utility>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace irscan {
namespace {

// REDEFINE comes before DEFINE, which it ends in.
constexpr std::pair<std::string_view, LitKeyword> spellings[] = {
    {"RUN", LitKeyword::run},
    {"REDEFINE", LitKeyword::redefine},
    {"DEFINE", LitKeyword::define},
    {"XFAIL", LitKeyword::xfail},
    {"REQUIRES", LitKeyword::requirement},
    {"UNSUPPORTED", LitKeyword::unsupported}};

#ifdef __x86_64__
/// Skips to the first colon that follows the last two letters of a keyword, or to near the end.
/// The keywords' last letters differ in their low four bits, which look up the letter before.
__attribute__((target("avx2"))) size_t skip_to_likely_colon(std::string_view text, size_t from) {
  constexpr char no = -1;
  const __m256i letter_before = _mm256_broadcastsi128_si256(
      _mm_setr_epi8(no, no, no, 'E', 'E', 'N', no, no, no, no, no, no, 'I', no, 'U', no));
  for (; from + 32 <= text.size(); from += 32) {
    const char* at = text.data() + from;
    const __m256i here = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(at));
    const __m256i last = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(at - 1));
    const __m256i before = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(at - 2));
    const uint32_t hits = _mm256_movemask_epi8(
        _mm256_and_si256(_mm256_cmpeq_epi8(here, _mm256_set1_epi8(':')),
                         _mm256_cmpeq_epi8(before, _mm256_shuffle_epi8(letter_before, last))));
    if (hits != 0)
      return from + __builtin_ctz(hits);
  }
  return from;
}
#endif

size_t next_likely_colon(std::string_view text, size_t from) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2"))
    from = skip_to_likely_colon(text, std::max<size_t>(from, 2));
#endif
  return text.find(':', from);
}

std::optional<LitLine> next_keyword(std::string_view text, size_t from) {
  for (size_t colon; (colon = next_likely_colon(text, from)) != std::string_view::npos;
       from = colon + 1)
    for (const auto& [spelling, keyword] : spellings)
      if (text.substr(0, colon).ends_with(spelling))
        return LitLine{keyword, 0, colon - spelling.size(),
                       trim_end(rest_of_line(text, colon + 1))};
  return std::nullopt;
}

/// Whether the text between two keywords has a line that ends in `END.`, at which lit stops.
bool holds_end_mark(std::string_view gap) {
  constexpr std::string_view mark = "END.";
  for (size_t at = find_text(gap, mark); at != std::string_view::npos;
       at = find_text(gap, mark, at)) {
    const std::string_view rest = rest_of_line(gap, at + mark.size());
    at += mark.size() + rest.size();
    if (at < gap.size() && trim(rest).empty())
      return true;
  }
  return false;
}

constexpr size_t npos = std::string_view::npos;

constexpr std::pair<std::string_view, std::string_view> synonyms[] = {
    {"%%", "%"},         {"%/s", "%s"},        {"%/S", "%S"},        {"%/p", "%S"},
    {"%/t", "%t"},       {"%p/", "%S/"},       {"%{s:real}", "%s"},  {"%{S:real}", "%S"},
    {"%{t:real}", "%t"}, {"%{/s:real}", "%s"}, {"%{/S:real}", "%S"}, {"%{/t:real}", "%t"},
    {"%{fs-sep}", "/"}};

/// Expands a RUN line: DEFINE: names, %if, and the many spellings of %s, %S and %t.
class Substitutions {
public:
  /// How deep definitions and %if may nest, and how much text they may add to one test.
  static constexpr int max_depth = 32;
  static constexpr size_t max_growth = size_t{4} << 20;

  explicit Substitutions(std::span<const Substitution> configured) : configured_(configured) {}

  /// Takes what follows DEFINE: or REDEFINE:, such as "%{name} = value".
  void define(std::string_view body);

  /// Appends the command to `out`, with a newline. Which features lit will have is not known, so a
  /// command with %if is appended once for each different choice of branches. The test's own path
  /// becomes %s, its folder %S and its temporary name %t; names from lit's configuration stay as
  /// they are, unless the settings give them. False if it is past the limits.
  bool expand(std::string_view command, std::string& out);

private:
  bool substitute(std::string_view text, int depth, std::string& out);
  /// Takes a defined or configured name off the front of `text`, and gives its value; else null.
  const std::string* take_name(std::string_view& text) const;

  std::span<const Substitution> configured_;
  std::map<std::string, std::string, std::less<>> definitions_;
  size_t growth_ = 0;
};

/// Resolves every `%if CONDITION %{ ... %} %else %{ ... %}` for one choice of the conditions.
class BranchChooser {
public:
  /// Further conditions share the last one's value, so a line has at most 16 expansions.
  static constexpr size_t max_conditions = 4;

  /// Bit N of `false_conditions` says that the Nth different condition is false.
  std::string choose(std::string_view command, uint32_t false_conditions) {
    false_conditions_ = false_conditions;
    std::string out;
    copy_branch(command, 0, true, out);
    return out;
  }

  /// It grows as `choose` meets new conditions.
  uint32_t choices() const { return 1U << conditions_.size(); }

private:
  bool holds(std::string_view condition) {
    if (const std::optional<bool> value = value_of_condition(condition))
      return *value;
    size_t number = std::ranges::find(conditions_, condition) - conditions_.begin();
    if (number == conditions_.size() && number < max_conditions)
      conditions_.push_back(condition);
    number = std::min(number, max_conditions - 1);
    return (false_conditions_ >> number & 1) == 0;
  }

  /// Consumes `text` to the end of the branch that it starts in.
  void copy_branch(std::string_view& text, int depth, bool is_taken, std::string& out) {
    while (!text.empty()) {
      if (depth > 0 && consume(text, "%}"))
        return;
      if (depth < Substitutions::max_depth && consume(text, "%if ")) {
        const std::string_view condition = text.substr(0, text.find("%{"));
        text.remove_prefix(std::min(condition.size() + 2, text.size()));
        const bool is_true = holds(trim(condition));
        copy_branch(text, depth + 1, is_taken && is_true, out);
        std::string_view rest = trim_start(text);
        if (consume(rest, "%else")) {
          text = trim_start(rest);
          consume(text, "%{");
          copy_branch(text, depth + 1, is_taken && !is_true, out);
        }
        continue;
      }
      const std::string_view plain = text.substr(0, text.starts_with("%%") ? 2 : text.find('%', 1));
      if (is_taken)
        out += plain;
      text.remove_prefix(plain.size());
    }
  }

  std::vector<std::string_view> conditions_;
  uint32_t false_conditions_ = 0;
};

void Substitutions::define(std::string_view body) {
  const std::string_view name = trim(take_until(body, '='));
  if (name.starts_with("%{") && name.ends_with('}'))
    definitions_.insert_or_assign(std::string(name), trim(body));
}

bool Substitutions::expand(std::string_view command, std::string& out) {
  const size_t start = out.size();
  if (!substitute(command, 0, out)) {
    out.resize(start);
    return false;
  }
  if (!contains_text(command, "%if ") &&
      (definitions_.empty() || out.find("%if ", start) == npos)) {
    out += '\n';
    return true;
  }
  const std::string undecided = out.substr(start);
  out.resize(start);
  BranchChooser chooser;
  std::vector<std::string> expansions;
  for (uint32_t choice = 0; choice < chooser.choices(); ++choice) {
    std::string expansion = chooser.choose(undecided, choice);
    if (std::ranges::find(expansions, expansion) != expansions.end())
      continue;
    out += expansion;
    out += '\n';
    expansions.push_back(std::move(expansion));
  }
  growth_ += out.size() - start;
  return growth_ <= max_growth;
}

const std::string* Substitutions::take_name(std::string_view& text) const {
  constexpr size_t longest_name = 256;
  if (text.starts_with("%{")) {
    const std::string_view name = text.substr(0, text.substr(0, longest_name).find('}') + 1);
    if (const auto found = definitions_.find(name); found != definitions_.end()) {
      text.remove_prefix(name.size());
      return &found->second;
    }
  }
  for (const auto& [name, value] : configured_)
    if (consume(text, name))
      return &value;
  return nullptr;
}

bool Substitutions::substitute(std::string_view text, int depth, std::string& out) {
  for (size_t percent; (percent = text.find('%')) != npos;) {
    out += text.substr(0, percent);
    text.remove_prefix(percent);
    if (const std::string* value = take_name(text)) {
      growth_ += value->size() + 1;
      if (depth == max_depth || growth_ > max_growth || !substitute(*value, depth + 1, out))
        return false;
      continue;
    }
    const auto* synonym = std::ranges::find_if(synonyms, [&](const auto& entry) {
      return text.size() > 1 && text[1] == entry.first[1] && text.starts_with(entry.first);
    });
    const bool is_synonym = synonym != std::end(synonyms);
    out += is_synonym ? synonym->second : "%";
    text.remove_prefix(is_synonym ? synonym->first.size() : 1);
  }
  out += text;
  return true;
}

/// The directive that starts at `lines[next]`, with its continuation lines. Moves `next` past them.
std::string_view take_directive(const std::vector<LitLine>& lines, size_t& next,
                                std::string& joined) {
  const LitLine& first = lines[next++];
  if (!first.body.ends_with('\\'))
    return first.body;
  joined = first.body;
  for (; joined.ends_with('\\') && next < lines.size(); ++next) {
    if (lines[next].keyword != first.keyword)
      break;
    joined.pop_back();
    if (first.keyword != LitKeyword::run)
      joined += ' ';
    joined += lines[next].body;
  }
  return joined;
}

/// Whether one of the conditions between the commas of `list` has that value on every machine.
bool has_condition_that_is(bool value, std::string_view list,
                           std::optional<std::string_view> wildcard = {}) {
  while (!list.empty())
    if (const std::string_view condition = trim(take_until(list, ','));
        condition == wildcard || value_of_condition(condition) == value)
      return true;
  return false;
}

} // namespace

std::vector<LitLine> find_lit_lines(std::string_view text) {
  std::vector<LitLine> lines;
  uint32_t line = 1;
  size_t from = 0;
  while (std::optional<LitLine> found = next_keyword(text, from)) {
    const std::string_view gap = text.substr(from, found->offset - from);
    if (holds_end_mark(gap))
      break;
    line += count_newlines(gap);
    found->line = line;
    from = found->body.data() + found->body.size() - text.data();
    lines.push_back(*found);
  }
  return lines;
}

std::optional<LitLine> find_lit_keyword(std::string_view line) { return next_keyword(line, 0); }

TestScript::TestScript(std::string_view text, std::span<const Substitution> configured)
    : lines(find_lit_lines(text)) {
  Substitutions substitutions(configured);
  std::vector<std::pair<uint32_t, size_t>> command_ends; // a line, and its end in `expanded_`
  std::string joined;
  for (size_t next = 0; next < lines.size() && oversized_line == 0;) {
    const LitLine& first = lines[next];
    const std::string_view body = take_directive(lines, next, joined);
    if (first.keyword == LitKeyword::run) {
      if (!substitutions.expand(body, expanded_))
        oversized_line = first.line;
      command_ends.emplace_back(first.line, expanded_.size());
    } else if (first.keyword == LitKeyword::define || first.keyword == LitKeyword::redefine) {
      substitutions.define(body);
    } else if (first.keyword == LitKeyword::xfail) {
      xfail_line = xfail_line == 0 ? first.line : xfail_line;
      always_xfails |= has_condition_that_is(true, body, "*");
    } else if (has_condition_that_is(first.keyword == LitKeyword::unsupported, body)) {
      unsupported_line = first.line;
    }
  }

  CommandSplitter splitter;
  size_t start = 0;
  for (const auto& [line, end] : command_ends)
    while (start < end) {
      const size_t length = rest_of_line(expanded_, start).size();
      splitter.split({expanded_.data() + start, length}, line);
      start += length + 1;
    }
  commands = splitter.finish(words_);
}

} // namespace irscan
