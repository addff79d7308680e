// Text that a line must hold to match. It is what the index looks up and what a scan looks for.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// Text in any case.
struct Literal {
  std::string text;          ///< in lower case, and not empty
  bool starts_token = false; ///< no letter, digit or `_` comes before it
  bool ends_token = false;
  std::string token_pattern; ///< if not empty, the whole token matches this wildcard, as `*ext`
};

/// A line holds at least one of these.
using Alternatives = std::vector<Literal>;

/// A line meets all of these. `op:?ext type:i8` requires {{sext, zext}, {i8}}.
using Requirements = std::vector<Alternatives>;

/// `text`, with a token's boundary at each end that could have one.
Literal whole_tokens(std::string_view text);

/// Compares three of a literal's rarest bytes at many places at once, and the rest where they fit.
class LiteralFinder {
public:
  explicit LiteralFinder(Literal literal);

  /// The offset of the first occurrence from `from` on, or `npos`.
  size_t find(std::string_view text, size_t from) const;

  /// A byte of the literal. A text's byte fits when it is `value` once `case_bit` is set in it.
  struct Probe {
    uint32_t offset;
    char value;
    char case_bit;
  };

private:
  bool is_at(std::string_view text, size_t offset) const;

  Literal literal_;
  std::array<Probe, 3> probes_{};
};

} // namespace irscan
