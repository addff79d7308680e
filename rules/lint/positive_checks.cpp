#include "rules/lint/positive_checks.h"

#include "rules/lit/tools.h"
#include "support/characters.h"
#include "support/text.h"

namespace irscan {
namespace {

/// Analyses print things that look like IR, as in `NoAlias: i32* %a`. So a word counts only after
/// one of these.
constexpr std::string_view words_before_attributes[] = {"call", "declare", "define", "invoke"};
constexpr std::string_view words_before_types[] = {"alloca",        "bitcast", "constant", "global",
                                                   "getelementptr", "load",    "phi",      "store"};

constexpr std::string_view attribute_group = "attributes #";
constexpr std::string_view attribute_comment = "Function Attrs:";

/// What a type may end in, as `i8`, `<4 x i8>`, `i8 addrspace(1)` and `[[TYPE]]` do.
constexpr auto may_end_type = ascii::Set::alphanumeric_and("_>])}");

/// Whether the star at `at` makes a pointer of a type, unlike those of `4 * %n` and `a*b`.
bool is_pointer_star(std::string_view pattern, size_t at) {
  return at != 0 && may_end_type(pattern[at - 1]) &&
         (at + 1 == pattern.size() || is_one_of(pattern[at + 1], " \t,)*]>{"));
}

/// `masked` is `pattern`, masked.
void visit_words(std::string_view pattern, std::string_view masked, uint32_t line, uint32_t column,
                 const WantedVisitor& visitor) {
  static constexpr auto is_in_word = ascii::Set::alphanumeric_and("_.-");
  std::optional<Spelling::Kind> attributes;
  if (masked.starts_with(attribute_group) || contains_text(masked, attribute_comment))
    attributes = Spelling::Kind::function_attribute;
  bool has_types = false;
  for (size_t start = 0, end = 0; start < masked.size(); start = std::max(end, start + 1)) {
    if (masked[start] == '"') {
      end = std::min(masked.find('"', start + 1), masked.size()) + 1;
      continue;
    }
    if (masked[start] == '*' && has_types && is_pointer_star(pattern, start))
      visitor.spelling(Spelling::Kind::pointer_type, any_typed_pointer, line, column + start);
    end = ascii::run_end(masked, start, is_in_word);
    const std::string_view word = masked.substr(start, end - start);
    if (word.size() < 2 || (start != 0 && masked[start - 1] != ' ' && masked[start - 1] != '('))
      continue;
    if (!attributes) {
      if (is_one_of(word, words_before_attributes))
        attributes = Spelling::Kind::word;
      has_types = has_types || attributes || is_one_of(word, words_before_types);
    } else if (may_be_attribute(word)) {
      visitor.spelling(*attributes, word, line, column + start);
    }
  }
}

/// Finds the few lines that may have something to visit. Searching the whole text for each sign is
/// much faster than reading every line.
class SignFinder {
public:
  /// Without `checks_ir`, only an intrinsic is a sign.
  SignFinder(std::string_view text, bool checks_ir) : text_(text) {
    signs_.push_back({intrinsic_mention});
    if (!checks_ir)
      return;
    signs_.insert(signs_.end(), {{attribute_group}, {attribute_comment}, {"*"}});
    for (const std::string_view word : words_before_attributes)
      signs_.push_back({word});
  }

  /// The first sign from `start` on, or npos. `start` must not decrease from call to call.
  size_t next(size_t start) {
    size_t first = text_.npos;
    for (Sign& sign : signs_) {
      if (!sign.place || *sign.place < start)
        sign.place = sign.text == "*" ? find_pointer(start) : find_text(text_, sign.text, start);
      first = std::min(first, *sign.place);
    }
    return first;
  }

private:
  struct Sign {
    std::string_view text;
    std::optional<size_t> place;
  };

  /// The star of `i8*`, but not of `{{.*}}`.
  size_t find_pointer(size_t at) const {
    do
      at = text_.find('*', at + 1);
    while (at != text_.npos && !may_end_type(text_[at - 1]));
    return at;
  }

  std::string_view text_;
  std::vector<Sign> signs_;
};

/// `llvm-21`, `llvm8` and `atleast_LLVM_15`.
bool names_llvm_release(std::string_view condition) {
  const std::string lower = ascii::lowered(condition);
  for (size_t at = 0; (at = lower.find("llvm", at)) != lower.npos;)
    if (at = lower.find_first_not_of("-_", at + 4); at != lower.npos && ascii::is_digit(lower[at]))
      return true;
  return false;
}

bool chooses_llvm(const LitLine& line) {
  if (line.keyword == LitKeyword::run || line.keyword == LitKeyword::define) {
    const std::string_view from_if =
        line.body.substr(std::min(find_text(line.body, "%if "), line.body.size()));
    return names_llvm_release(from_if.substr(0, from_if.find("%{")));
  }
  const bool is_negated = line.keyword != LitKeyword::requirement;
  return names_llvm_release(line.body) ||
         contains_text(line.body, is_negated ? "opaque" : "typed") ||
         (!is_negated && contains_text(line.body, "!opaque"));
}

} // namespace

bool is_for_certain_llvms(const TestScript& script) {
  const auto names_release = [](const ShellCommand& command) {
    const std::string_view stem = without_trailing_digits(command.tool);
    return stem != command.tool && stem.ends_with('-') &&
           kind_of_tool(plain_tool_name(command.tool)) != ToolKind::unknown;
  };
  return std::ranges::any_of(script.lines, chooses_llvm) ||
         std::ranges::any_of(script.commands, names_release);
}

void visit_wanted_ir(std::string_view text, const CheckedOutputs& outputs,
                     const WantedVisitor& visitor) {
  constexpr size_t longest = 4096; // the work on a pattern grows with the square of its length
  text.remove_prefix(byte_order_mark_size(text));
  LineCounter lines(text);
  SignFinder signs(text, !outputs.of_ir.empty());
  for (size_t end = 0, sign = 0; (sign = signs.next(end)) != text.npos;) {
    const size_t start = line_start(text, sign);
    const std::string_view line = rest_of_line(text, start);
    end = start + line.size();
    const std::optional<CheckDirective> check = find_check_directive(line, outputs.of_success);
    if (!check || check->kind == CheckKind::negative || check->pattern.size() > longest)
      continue;
    const std::string masked =
        check->is_literal ? std::string(check->pattern) : masked_pattern(check->pattern);
    const uint32_t number = lines.line_at(start);
    const uint32_t column = check->pattern.data() - line.data() + 1;
    for (size_t at = 0; (at = masked.find(intrinsic_mention, at)) != masked.npos; ++at)
      visitor.call(read_written_call(masked, at), number, column + at);
    if (std::ranges::binary_search(outputs.of_ir, check->prefix))
      visit_words(check->pattern, masked, number, column, visitor);
  }
}

} // namespace irscan
