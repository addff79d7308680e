// A recursive-descent parser for:
//
//   pattern  = [%NAME "="] choice [":" TYPE {"|" TYPE}]
//   choice   = "!" choice | term ["|" choice]
//   term     = ["oneuse"] "(" pattern ")" | %NAME | KEYWORD | LITERAL
//            | operator {"|" operator} [operands]
//   operator = (OPCODE | FAMILY | INTRINSIC | @NAME) {["!"] MODIFIER {"|" MODIFIER}}
//   operands = "(" [pattern {"," pattern}] ["..."] ")"
#include "index/match/pattern.h"

#include "index/lex/ir_syntax.h"
#include "index/match/pattern_text.h"
#include "index/match/type_wildcards.h"
#include "index/match/vocabulary.h"
#include "index/query/matcher.h"
#include "index/query/spelling.h"
#include "support/sort_unique.h"
#include "support/terminal.h"

#include <fmt/format.h>
#include <llvm/ADT/APSInt.h>

#include <algorithm>
#include <optional>

namespace irscan {
namespace {

using Kind = Pattern::Kind;

struct Keyword {
  std::string_view word;
  Kind kind;
};

constexpr Keyword keywords[] = {
    {"_", Kind::any},
    {"const", Kind::constant},
    {"arg", Kind::argument},
    {"poison", Kind::poison},
    {"undef", Kind::undef},
    {"null", Kind::null},
    {"true", Kind::boolean},
    {"false", Kind::boolean},
    {"inf", Kind::floating},
    {"-inf", Kind::floating},
    {"nan", Kind::floating},
    {"zeroinitializer", Kind::zero_initializer},
    {"pow2", Kind::power_of_two},
    {"negpow2", Kind::negated_power_of_two},
    {"mask", Kind::low_mask},
    {"signmask", Kind::sign_mask},
};

constexpr std::string_view one_use_word = "oneuse";

void add_bound_names(const Pattern& pattern, std::vector<std::string_view>& names) {
  if (!pattern.name.empty())
    names.push_back(pattern.name);
  if (pattern.kind != Kind::negation)
    for (const Pattern& child : pattern.children)
      add_bound_names(child, names);
}

size_t count_name(const Pattern& pattern, std::string_view name) {
  size_t count = pattern.name == name ? 1 : 0;
  for (const Pattern& child : pattern.children)
    count += count_name(child, name);
  return count;
}

bool matches_only_constants(const Pattern& pattern) {
  return pattern.kind == Kind::alternatives
             ? std::ranges::all_of(pattern.children, matches_only_constants)
             : pattern.kind >= Kind::global && pattern.kind != Kind::argument;
}

class Parser {
public:
  Parser(std::string_view text, const LlvmKnowledge& llvm) : text_(text), llvm_(llvm) {}

  Pattern parse() {
    Pattern root = pattern();
    if (!text_.at_end())
      text_.fail(text_.peek(')') ? "this ')' closes nothing" : "expected the end of the pattern");
    for (const auto& [name, offset] : negated_names_)
      if (count_name(root, name) == 1)
        text_.fail_at(offset, fmt::format("!{0} matches nothing, since no other {0} says what it "
                                          "must differ from",
                                          name));
    return root;
  }

private:
  /// An operator or the members of a family, and how that is written.
  struct Written {
    std::vector<Operator> ops;
    std::string_view word;
    size_t offset;
  };

  Operator call_of(std::string name) const {
    const std::string_view intrinsic =
        name.starts_with(intrinsic_prefix) ? llvm_.intrinsics().find(name).name : "";
    return {Operator::Kind::function, "call", std::string(intrinsic), std::move(name)};
  }

  /// An opcode, or an intrinsic with or without its `llvm.` and its suffix.
  std::optional<Operator> find_operator(std::string_view word) const {
    if (find_opcode(word) != nullptr)
      return Operator{.opcode = std::string(word),
                      .is_commutative = traits_of(word).is_commutative};
    if (word.empty() || starts_like_number(word) ||
        std::ranges::count(keywords, word, &Keyword::word) > 0)
      return std::nullopt; // these are common after a '|', and need no word with LLVM
    Operator call = call_of(full_intrinsic_name(word));
    call.kind = Operator::Kind::intrinsic;
    return call.intrinsic.empty() ? std::nullopt : std::optional(call);
  }

  void descend() {
    if (++depth_ > max_pattern_depth)
      text_.fail(fmt::format("a pattern may nest at most {} deep", max_pattern_depth));
  }

  /// A `!` covers all the alternatives after it, so `!0|1` is neither.
  Pattern choice() {
    Pattern result{.kind = Kind::alternatives};
    do {
      if (text_.take("!")) {
        result.children.push_back(negation());
      } else {
        term(result.children);
      }
    } while (text_.take("|"));
    note_names(result);
    return result;
  }

  Pattern negation() {
    descend();
    const size_t start = text_.offset();
    Pattern result{.kind = Kind::negation, .children = {choice()}};
    for (const Pattern& unwanted : result.children[0].children)
      if (unwanted.kind == Kind::any && !unwanted.name.empty() && unwanted.types.empty() &&
          !unwanted.has_one_use)
        negated_names_.emplace_back(unwanted.name, start);
    note_names(result);
    --depth_;
    return result;
  }

  Pattern pattern() {
    descend();
    std::string name = definition();
    Pattern result = choice();
    if (result.children.size() == 1 && result.children[0].types.empty() &&
        (name.empty() || result.children[0].name.empty()))
      result = Pattern(std::move(result.children[0]));
    if (!name.empty())
      result.name = std::move(name);
    if (text_.take(":")) {
      do
        result.types.push_back(type());
      while (text_.take("|"));
    }
    note_names(result);
    --depth_;
    return result;
  }

  /// The name in `%name =`, or "" with nothing consumed.
  std::string definition() {
    const size_t start = text_.offset();
    if (text_.peek('%')) {
      std::string name = "%" + text_.take_name();
      if (text_.take("="))
        return name;
    }
    text_.rewind(start);
    return {};
  }

  void term(std::vector<Pattern>& terms) {
    count_term();
    const size_t start = text_.offset();
    const bool has_one_use = text_.take_word() == one_use_word;
    if (!has_one_use)
      text_.rewind(start);
    else if (!text_.peek('('))
      text_.fail("expected '(', as in oneuse(add)");
    if (text_.take("(")) {
      terms.push_back(pattern());
      terms.back().has_one_use |= has_one_use;
      if (has_one_use && matches_only_constants(terms.back()))
        text_.fail_at(start, "only instructions and arguments have their uses counted");
      if (!text_.take(")"))
        text_.fail("expected ')'");
    } else if (text_.peek('%')) {
      terms.push_back({.name = "%" + text_.take_name(), .has_names = true});
    } else if (std::optional<Pattern> value = leaf()) {
      if (operand_lists_ == 0 && value->kind != Kind::any)
        text_.fail_at(start, "this can only be an operand: a pattern finds instructions");
      terms.push_back(std::move(*value));
    } else {
      instructions(terms);
    }
  }

  std::optional<Pattern> leaf() {
    const size_t start = text_.offset();
    const std::string word(text_.take_word());
    for (const Keyword& keyword : keywords)
      if (word == keyword.word)
        return Pattern{.kind = keyword.kind, .text = word};
    if (starts_like_number(word)) {
      if (word.size() > max_literal_size)
        text_.fail_at(start, fmt::format("a number may have {} characters", max_literal_size));
      if (const auto [low, high] = range_ends(word); is_integer(low) && is_integer(high)) {
        if (llvm::APSInt::compareValues(llvm::APSInt(integer_value(low), /*isUnsigned=*/false),
                                        llvm::APSInt(integer_value(high), /*isUnsigned=*/false)) >
            0)
          text_.fail_at(start, "this range is empty: the lesser end comes first");
        return Pattern{.kind = Kind::range, .text = word};
      }
      if (!is_integer(word) && !is_floating(word))
        text_.fail_at(start, "this is not a number");
      return Pattern{.kind = is_integer(word) ? Kind::integer : Kind::floating, .text = word};
    }
    text_.rewind(start);
    return std::nullopt;
  }

  /// Operators joined by '|' share the operands that follow the last of them.
  void instructions(std::vector<Pattern>& terms) {
    std::vector<Written> run{written_operator()};
    while (take_bar_before_operator()) {
      count_term();
      run.push_back(written_operator());
    }
    if (!text_.take("(")) {
      for (Written& written : run) {
        if (written.ops[0].kind == Operator::Kind::function && operand_lists_ > 0)
          terms.push_back({.kind = Kind::global, .text = written.ops[0].callee});
        else
          terms.push_back({Kind::instruction, {}, written.ops, {}, /*more_operands=*/true});
      }
      return;
    }
    Pattern result{.kind = Kind::instruction};
    operands(result, std::ranges::all_of(run, [](const Written& written) {
               return std::ranges::all_of(written.ops, [](const Operator& op) {
                 return traits_of(op.opcode).takes_floats;
               });
             }));
    for (Written& written : run) {
      check_operand_count(written, result);
      std::ranges::move(written.ops, std::back_inserter(result.operators));
    }
    note_names(result);
    terms.push_back(std::move(result));
  }

  bool take_bar_before_operator() {
    const size_t start = text_.offset();
    if (text_.take("|")) {
      const size_t next = text_.offset();
      const bool is_function = text_.peek('@');
      if (const std::string_view word = text_.take_word();
          is_function || !members_of_family(word).empty() || find_operator(word)) {
        text_.rewind(next);
        return true;
      }
    }
    text_.rewind(start);
    return false;
  }

  Written written_operator() {
    Written written{.offset = text_.offset()};
    if (text_.peek('@')) {
      written.ops = {call_of(text_.take_name())};
      written.word = "call";
    } else if (written.word = text_.take_word(); !members_of_family(written.word).empty()) {
      for (const std::string_view member : members_of_family(written.word))
        written.ops.push_back(find_operator(member).value());
    } else {
      std::optional<Operator> op = find_operator(written.word);
      // LLVM takes anything after the name of an overloaded intrinsic for its type suffix.
      if (!op || (!op->intrinsic.empty() && !llvm_.intrinsics().knows(op->callee) &&
                  !llvm_.intrinsics().nearest(op->callee).empty()))
        text_.fail_at(written.offset, why_no_operator(written.word));
      written.ops = {std::move(*op)};
    }
    while (take_modifiers(written))
      count_term();
    return written;
  }

  std::string why_no_operator(std::string_view word) const {
    if (word.empty())
      return "expected an opcode, an intrinsic, a @function or an operand such as _";
    if (word == "...")
      return "'...' can only stand for the last operands of an instruction";
    if (IrToken token = IrLexer(word).next(); type_end({&token, 1}, 0) == 1)
      return fmt::format("a type follows its operand, as in '%x : {}'", word);
    std::vector<std::string_view> names = operand_lists_ > 0 ? pattern_keywords() : family_names();
    names.push_back(one_use_word);
    std::ranges::transform(opcodes(), std::back_inserter(names), &Opcode::name);
    for (const std::string_view name : llvm_.intrinsics().names())
      names.insert(names.end(), {name, name.substr(intrinsic_prefix.size())});
    return describe_unknown("opcode or intrinsic", word, names,
                            fmt::format("a function is written @{0}, a named value %{0}", word));
  }

  /// Takes one group, such as `nsw`, `eq|ne` or `!nuw|nsw`. A family loses the members that cannot
  /// meet it.
  bool take_modifiers(Written& written) {
    const bool is_negated = text_.take("!");
    const size_t start = text_.offset();
    const auto is_modifier = [&](std::string_view word) {
      return std::ranges::any_of(written.ops, [&](const Operator& op) {
        return find_modifier(op.opcode, word).has_value();
      });
    };
    std::vector<std::string_view> words{text_.take_word()};
    if (words[0].empty() && !is_negated)
      return false;
    if (!is_modifier(words[0]))
      text_.fail_at(start, fmt::format("'{}' is no flag or predicate of {}; operands go in "
                                       "parentheses, and a type after ':'",
                                       words[0], written.word));
    size_t end = text_.offset();
    for (std::string_view word; text_.take("|") && is_modifier(word = text_.take_word());
         end = text_.offset())
      words.push_back(word);
    text_.rewind(end);

    for (Operator& op : written.ops) {
      if (!is_negated)
        op.modifiers.emplace_back();
      for (const std::string_view word : words) {
        const std::optional<Modifier> modifier = find_modifier(op.opcode, word);
        if (modifier && !is_negated)
          op.modifiers.back().push_back(*modifier);
        else if (modifier && modifier->flags != 0)
          op.modifiers.push_back({{.flags = modifier->flags, .is_negated = true}});
        else if (modifier)
          text_.fail_at(start,
                        fmt::format("only a flag takes '!'; list the others, or write !{} {}",
                                    written.word, word));
      }
    }
    std::erase_if(written.ops, [](const Operator& op) {
      return !op.modifiers.empty() && op.modifiers.back().empty();
    });
    return true;
  }

  void operands(Pattern& result, bool are_floats) {
    if (text_.take(")"))
      return;
    ++operand_lists_;
    do {
      result.more_operands = text_.take("...");
      if (result.more_operands)
        break;
      const size_t start = text_.offset();
      result.children.push_back(pattern());
      if (are_floats && result.children.back().kind == Kind::integer)
        text_.fail_at(start, "this operand is floating-point: write it with a point, as in 1.0");
    } while (text_.take(","));
    if (!text_.take(")"))
      text_.fail(result.more_operands ? "expected ')': '...' comes last" : "expected ',' or ')'");
    --operand_lists_;
  }

  void check_operand_count(const Written& written, const Pattern& result) {
    const std::optional<size_t> count = traits_of(written.ops[0].opcode).operand_count;
    const size_t given = result.children.size();
    if (count && (given > *count || (given < *count && !result.more_operands)))
      text_.fail_at(written.offset,
                    fmt::format("{} has {}, not {}{}", written.word, counted(*count, "operand"),
                                given, given < *count ? "; '...' stands for the rest" : ""));
  }

  TypePattern type() {
    count_term();
    const size_t start = text_.offset();
    const std::string_view written = text_.take_type();
    // LLVM would read `%struct.*` as an old pointer type, and so as `ptr`.
    if (contains_text(written, ".*") || contains_text(written, "%*"))
      text_.fail_at(start, "a * stands for a whole type or a number, not for part of a name");
    const std::optional<TypeWildcards> wildcards = find_type_wildcards(written);
    auto parsed = llvm_.parse_type(wildcards ? wildcards->example : written);
    if (const auto* reason = std::get_if<std::string>(&parsed))
      text_.fail_at(start, "this is not a type: " + *reason);
    TypePattern type = std::get<TypePattern>(std::move(parsed));
    if (!wildcards)
      return type;
    if (!matches_type_wildcards(wildcards->pattern, type.text))
      text_.fail_at(start,
                    "a type with wildcards must be written as LLVM prints it, as in " + type.text);
    return {.text = wildcards->pattern, .has_wildcards = true};
  }

  void count_term() {
    if (++terms_ > max_pattern_terms)
      text_.fail(fmt::format("a pattern may have {} terms", with_commas(max_pattern_terms)));
  }

  static void note_names(Pattern& pattern) {
    pattern.has_names =
        !pattern.name.empty() || std::ranges::any_of(pattern.children, &Pattern::has_names);
  }

  PatternText text_;
  const LlvmKnowledge& llvm_;
  std::vector<std::pair<std::string, size_t>> negated_names_; ///< each `!%x`, and where it is
  size_t depth_ = 0;
  size_t operand_lists_ = 0; ///< those open at this point
  size_t terms_ = 0;
};

} // namespace

std::vector<std::string_view> pattern_keywords() {
  std::vector<std::string_view> words = family_names();
  words.push_back(one_use_word);
  std::ranges::transform(keywords, std::back_inserter(words), &Keyword::word);
  return words;
}

void allow_poison_lanes(Pattern& pattern) {
  pattern.allows_poison_lanes = pattern.is_literal();
  std::ranges::for_each(pattern.children, allow_poison_lanes);
}

std::vector<std::string_view> names_bound_by(const Pattern& pattern) {
  std::vector<std::string_view> names;
  add_bound_names(pattern, names);
  sort_unique(names);
  return names;
}

Pattern parse_pattern(std::string_view text, const LlvmKnowledge& llvm) {
  if (text.size() > max_pattern_size)
    PatternText(text).fail_at(max_pattern_size, fmt::format("a pattern may have {} bytes",
                                                            with_commas(max_pattern_size)));
  return Parser(text, llvm).parse();
}

} // namespace irscan
