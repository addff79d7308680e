#include "index/query/matcher.h"

#include "index/lex/mangled_names.h"
#include "index/query/lexed_document.h"
#include "support/characters.h"
#include "support/text.h"

#include <algorithm>
#include <functional>

namespace irscan {
namespace {

/// Words with blanks between them, each of which may hold punctuation.
class PhraseMatcher : public Matcher {
public:
  PhraseMatcher(std::vector<std::string> words, bool any_case)
      : words_(std::move(words)), first_(whole_tokens(words_.front())), any_case_(any_case) {
    for (const std::string& word : words_)
      requirements.push_back({whole_tokens(word)});
  }

  bool find(const Line& line, std::vector<std::string_view>* hits) const override {
    bool found = false;
    for (size_t start = 0; (start = first_.find(line.text, start)) != std::string_view::npos;) {
      const size_t end = match_end(line.text, start);
      if (end > start && !hits)
        return true;
      if (end > start) {
        hits->push_back(line.text.substr(start, end - start));
        found = true;
      }
      start = std::max(end, start + 1);
    }
    return found;
  }

private:
  /// `start` itself when the phrase is not there.
  size_t match_end(std::string_view text, size_t start) const {
    auto same = [&](char a, char b) {
      return any_case_ ? ascii::to_lower(a) == ascii::to_lower(b) : a == b;
    };
    size_t end = start;
    for (const std::string& word : words_) {
      const size_t next = ascii::run_end(text, end, ascii::is_blank);
      if ((next == end && end > start) ||
          !std::ranges::equal(text.substr(next, word.size()), word, same))
        return start;
      end = next + word.size();
    }
    const bool cuts_token =
        end < text.size() && ascii::is_word(text[end - 1]) && ascii::is_word(text[end]);
    return cuts_token ? start : end;
  }

  std::vector<std::string> words_;
  LiteralFinder first_;
  bool any_case_;
};

/// Keeps those hits of another matcher that lie in a name where it is defined.
class DefinitionMatcher : public Matcher {
public:
  explicit DefinitionMatcher(std::unique_ptr<Matcher> name) : name_(std::move(name)) {
    requirements = name_->requirements;
    needs_document = true;
  }

  bool find(const Line& line, std::vector<std::string_view>* hits) const override {
    std::vector<std::string_view> found;
    name_->find(line, &found);
    std::erase_if(found, [&](std::string_view hit) { return !line.document->is_definition(hit); });
    if (hits)
      hits->insert(hits->end(), found.begin(), found.end());
    return !found.empty();
  }

private:
  std::unique_ptr<Matcher> name_;
};

/// The demangler writes these for abbreviations, such as `St` for `std`.
bool may_be_abbreviated(std::string_view word) {
  return contains_text("std allocator basic_string basic_istream basic_ostream basic_iostream "
                       "char_traits nullptr_t operator",
                       word);
}

/// Rust's newer mangling has a letter for each of these.
bool is_rust_primitive(std::string_view word) {
  constexpr std::string_view types[] = {"bool", "char", "str",  "f32",   "f64",  "i8",
                                        "i16",  "i32",  "i64",  "i128",  "u8",   "u16",
                                        "u32",  "u64",  "u128", "isize", "usize"};
  return is_one_of(word, types);
}

/// For `shape::area`. It finds that text, and each mangled name that has it once it is demangled.
class QualifiedNameMatcher : public Matcher {
public:
  QualifiedNameMatcher(std::string_view value, std::unique_ptr<Matcher> text)
      : text_(std::move(text)) {
    // A mangled name spells out the words on either side of a `::`.
    for (size_t start = 0;
         (start = ascii::run_end(value, start, std::not_fn(ascii::is_word))) < value.size();) {
      const size_t end = ascii::run_end(value, start, ascii::is_word);
      const Literal word{ascii::lowered(Span{start, end}.in(value))};
      if (value.substr(0, start).ends_with("::") || value.substr(end).starts_with("::")) {
        requirements.push_back({word});
        if (is_rust_primitive(word.text))
          requirements.back().push_back({"_r"});
        else if (may_be_abbreviated(word.text))
          requirements.back().push_back({"_z"});
        else
          spelt_out_.emplace_back(word);
      }
      start = end;
    }
  }

  bool find(const Line& line, std::vector<std::string_view>* hits) const override {
    bool found = text_->find(line, hits);
    for (Span name;
         (hits || !found) && (name = find_mangled_name(line.text, name.end)).size() > 0;) {
      if (!stands_for_text(name.in(line.text)))
        continue;
      found = true;
      if (hits)
        hits->push_back(name.in(line.text));
    }
    return found;
  }

private:
  bool stands_for_text(std::string_view mangled) const {
    if (std::ranges::any_of(spelt_out_, [&](const LiteralFinder& word) {
          return word.find(mangled, 0) == std::string_view::npos;
        }))
      return false;
    return std::ranges::any_of(demangled_spellings(mangled), [&](const std::string& name) {
      return text_->find({name}, nullptr);
    });
  }

  std::unique_ptr<Matcher> text_;
  std::vector<LiteralFinder> spelt_out_;
};

std::unique_ptr<Matcher> make_token_matcher(const Atom& atom, const Cancelled& cancelled) {
  const bool any_case = atom.field == Field::full;
  if (atom.has_wildcard())
    return make_wildcard_matcher(atom, any_case, cancelled);
  const std::string_view phrase = atom.value;
  std::vector<std::string> words;
  for (size_t start = 0; (start = ascii::run_end(phrase, start, is_white_space)) < phrase.size();) {
    const size_t end = ascii::run_end(phrase, start, std::not_fn(is_white_space));
    words.emplace_back(phrase.substr(start, end - start));
    start = end;
  }
  if (words.empty())
    throw QueryError("expected something to search for", atom.source);
  return std::make_unique<PhraseMatcher>(std::move(words), any_case);
}

std::unique_ptr<Matcher> make_text_matcher(const Atom& atom, const Cancelled& cancelled) {
  if (atom.form == Atom::Form::regex)
    return make_regex_matcher(atom, cancelled);
  std::unique_ptr<Matcher> tokens = make_token_matcher(atom, cancelled);
  // The ` :: ` of machine IR qualifies nothing.
  const std::string_view value = atom.value;
  const size_t colons = value.find("::");
  const auto is_in_name = [&](size_t at) { return at < value.size() && ascii::is_word(value[at]); };
  if (colons == value.npos || (!is_in_name(colons - 1) && !is_in_name(colons + 2)))
    return tokens;
  return std::make_unique<QualifiedNameMatcher>(value, std::move(tokens));
}

} // namespace

std::unique_ptr<Matcher> make_matcher(const Atom& atom, const MatcherSetting& setting) {
  switch (atom.field) {
  case Field::full:
  case Field::refs:
    return make_text_matcher(atom, setting.cancelled);
  case Field::defs:
    return std::make_unique<DefinitionMatcher>(make_text_matcher(atom, setting.cancelled));
  default:
    return make_ir_matcher(atom, setting);
  }
}

Requirements wildcard_requirements(std::string_view pattern) {
  Requirements requirements;
  for (size_t start = 0; start < pattern.size();) {
    const size_t end = std::min(pattern.find_first_of("*?", start), pattern.size());
    if (end > start) {
      Literal piece = whole_tokens(pattern.substr(start, end - start));
      piece.starts_token &= start == 0;
      piece.ends_token &= end == pattern.size();
      requirements.push_back({std::move(piece)});
    }
    start = end + 1;
  }
  return requirements;
}

} // namespace irscan
