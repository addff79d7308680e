// A recursive-descent parser for:
//
//   pattern  = [%NAME "="] term {"|" term} [":" TYPE {"|" TYPE}]
//   term     = "(" pattern ")" | %NAME | KEYWORD | LITERAL | operator {"|" operator} [operands]
//   operator = (OPCODE | INTRINSIC | @NAME) {MODIFIER {"|" MODIFIER}}
//   operands = "(" [pattern {"," pattern}] ["..."] ")"
#include "index/match/pattern.h"

#include "index/lex/ir_syntax.h"
#include "index/match/pattern_text.h"
#include "index/match/vocabulary.h"
#include "index/query/matcher.h"
#include "index/query/spelling.h"
#include "support/terminal.h"

#include <fmt/format.h>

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
    {"_", Kind::any},        {"const", Kind::constant},
    {"arg", Kind::argument}, {"poison", Kind::poison},
    {"undef", Kind::undef},  {"null", Kind::null},
    {"true", Kind::boolean}, {"false", Kind::boolean},
    {"inf", Kind::floating}, {"-inf", Kind::floating},
    {"nan", Kind::floating}, {"zeroinitializer", Kind::zero_initializer},
};

class Parser {
public:
  Parser(std::string_view text, const LlvmKnowledge& llvm) : text_(text), llvm_(llvm) {}

  Pattern parse() {
    Pattern root = pattern();
    if (!text_.at_end())
      text_.fail(text_.peek(')') ? "this ')' closes nothing" : "expected the end of the pattern");
    return root;
  }

private:
  /// An operator, and how it is written.
  struct Written {
    Operator op;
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

  Pattern pattern() {
    if (++depth_ > max_pattern_depth)
      text_.fail(fmt::format("a pattern may nest at most {} deep", max_pattern_depth));
    std::string name = definition();
    Pattern result{.kind = Kind::alternatives};
    do
      term(result.children);
    while (text_.take("|"));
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
    if (text_.take("(")) {
      terms.push_back(pattern());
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
        if (written.op.kind == Operator::Kind::function && operand_lists_ > 0)
          terms.push_back({.kind = Kind::global, .text = written.op.callee});
        else
          terms.push_back({Kind::instruction, {}, {written.op}, {}, /*more_operands=*/true});
      }
      return;
    }
    Pattern result{.kind = Kind::instruction};
    operands(result, std::ranges::all_of(run, [](const Written& written) {
               return traits_of(written.op.opcode).takes_floats;
             }));
    for (Written& written : run) {
      check_operand_count(written, result);
      result.operators.push_back(std::move(written.op));
    }
    note_names(result);
    terms.push_back(std::move(result));
  }

  bool take_bar_before_operator() {
    const size_t start = text_.offset();
    if (text_.take("|")) {
      const size_t next = text_.offset();
      if (text_.peek('@') || find_operator(text_.take_word())) {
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
      written.op = call_of(text_.take_name());
      written.word = "call";
    } else {
      written.word = text_.take_word();
      std::optional<Operator> op = find_operator(written.word);
      // LLVM takes anything after the name of an overloaded intrinsic for its type suffix.
      if (!op || (!op->intrinsic.empty() && !llvm_.intrinsics().knows(op->callee) &&
                  !llvm_.intrinsics().nearest(op->callee).empty()))
        text_.fail_at(written.offset, why_no_operator(written.word));
      written.op = std::move(*op);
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
    std::vector<std::string_view> names;
    if (operand_lists_ > 0)
      names = pattern_keywords();
    std::ranges::transform(opcodes(), std::back_inserter(names), &Opcode::name);
    for (const std::string_view name : llvm_.intrinsics().names())
      names.insert(names.end(), {name, name.substr(intrinsic_prefix.size())});
    return describe_unknown("opcode or intrinsic", word, names,
                            fmt::format("a function is written @{0}, a named value %{0}", word));
  }

  /// Takes one group, such as `nsw` or `eq|ne`.
  bool take_modifiers(Written& written) {
    size_t start = text_.offset();
    const std::string_view word = text_.take_word();
    if (word.empty())
      return false;
    std::optional<Modifier> modifier = find_modifier(written.op.opcode, word);
    if (!modifier)
      text_.fail_at(start, fmt::format("'{}' is no flag or predicate of {}; operands go in "
                                       "parentheses, and a type after ':'",
                                       word, written.word));
    std::vector<Modifier>& group = written.op.modifiers.emplace_back();
    while (modifier) {
      group.push_back(*modifier);
      start = text_.offset();
      modifier =
          text_.take("|") ? find_modifier(written.op.opcode, text_.take_word()) : std::nullopt;
    }
    text_.rewind(start);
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
    const std::optional<size_t> count = traits_of(written.op.opcode).operand_count;
    const size_t given = result.children.size();
    if (count && (given > *count || (given < *count && !result.more_operands)))
      text_.fail_at(written.offset,
                    fmt::format("{} has {}, not {}{}", written.word, counted(*count, "operand"),
                                given, given < *count ? "; '...' stands for the rest" : ""));
  }

  TypePattern type() {
    count_term();
    const size_t start = text_.offset();
    auto parsed = llvm_.parse_type(text_.take_type());
    if (const auto* reason = std::get_if<std::string>(&parsed))
      text_.fail_at(start, "this is not a type: " + *reason);
    return std::get<TypePattern>(std::move(parsed));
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
  size_t depth_ = 0;
  size_t operand_lists_ = 0; ///< those open at this point
  size_t terms_ = 0;
};

} // namespace

std::vector<std::string_view> pattern_keywords() {
  std::vector<std::string_view> words;
  std::ranges::transform(keywords, std::back_inserter(words), &Keyword::word);
  return words;
}

Pattern parse_pattern(std::string_view text, const LlvmKnowledge& llvm) {
  if (text.size() > max_pattern_size)
    PatternText(text).fail_at(max_pattern_size, fmt::format("a pattern may have {} bytes",
                                                            with_commas(max_pattern_size)));
  return Parser(text, llvm).parse();
}

} // namespace irscan
