#include "index/lex/lit/conditions.h"

#include "support/text.h"

#include <cstdint>

namespace irscan {
namespace {

/// In this order `&&` is the minimum and `||` the maximum.
enum class Truth : uint8_t { no, maybe, yes };

class ConditionReader {
public:
  explicit ConditionReader(std::string_view text) : rest_(text) {}

  Truth read_all() {
    const Truth truth = read_alternatives(0);
    return trim(rest_).empty() ? truth : Truth::maybe;
  }

private:
  static constexpr int max_depth = 32;

  bool take(std::string_view token) { return consume(rest_ = trim_start(rest_), token); }

  Truth read_alternatives(int depth) {
    Truth any = Truth::no;
    do {
      Truth all = read_operand(depth);
      while (take("&&"))
        all = std::min(all, read_operand(depth));
      any = std::max(any, all);
    } while (take("||"));
    return any;
  }

  Truth read_operand(int depth) {
    if (depth < max_depth && take("!"))
      return Truth(int(Truth::yes) - int(read_operand(depth + 1)));
    if (depth < max_depth && take("(")) {
      const Truth truth = read_alternatives(depth + 1);
      return take(")") ? truth : Truth::maybe;
    }
    const std::string_view name = take_name();
    // LLVM's tests write `target={{.*}}` for "everywhere".
    if (name == "true" || name == "target={{.*}}")
      return Truth::yes;
    return name == "false" ? Truth::no : Truth::maybe;
  }

  /// Operators have no meaning within the `{{...}}` of a name.
  std::string_view take_name() {
    size_t end = 0;
    while (end < rest_.size() && !is_one_of(rest_[end], " \t()&|!"))
      end = rest_.substr(end).starts_with("{{") ? rest_.find("}}", end) : end + 1;
    const std::string_view name = rest_.substr(0, end);
    rest_.remove_prefix(name.size());
    return name;
  }

  std::string_view rest_;
};

} // namespace

std::optional<bool> value_of_condition(std::string_view condition) {
  const Truth truth = ConditionReader(condition).read_all();
  return truth == Truth::maybe ? std::nullopt : std::optional(truth == Truth::yes);
}

} // namespace irscan
