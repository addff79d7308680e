// Classes of ASCII characters, the same in every locale.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>

namespace irscan::ascii {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
constexpr char to_lower(char c) { return is_upper(c) ? static_cast<char>(c | 0x20) : c; }
constexpr char to_upper(char c) { return is_lower(c) ? static_cast<char>(c ^ 0x20) : c; }

/// A set of characters that takes one load to ask.
class Set {
public:
  /// Letters, digits, and those in `others`.
  static constexpr Set alphanumeric_and(std::string_view others) {
    Set set;
    for (char c = '0'; c <= 'z'; ++c)
      set.members_[c] = is_digit(c) || is_letter(c);
    for (const char c : others)
      set.members_[c] = true;
    return set;
  }

  constexpr bool operator()(char c) const { return members_[static_cast<unsigned char>(c)]; }

private:
  std::array<bool, 256> members_{};
};

/// What the tokens of a query are made of.
inline constexpr Set is_word = Set::alphanumeric_and("_");

/// The end of the run of characters, from `from` on, that `belongs` accepts.
template <class Class>
constexpr size_t run_end(std::string_view text, size_t from, const Class& belongs) {
  while (from < text.size() && belongs(text[from]))
    ++from;
  return from;
}

inline std::string lowered(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), to_lower);
  return result;
}

inline std::string uppercased(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), to_upper);
  return result;
}

} // namespace irscan::ascii
