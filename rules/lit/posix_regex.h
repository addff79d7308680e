// The regular expressions of sed and grep, matched in linear time by RE2.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace re2 {
class RE2;
} // namespace re2

namespace irscan {

class PosixRegex {
public:
  enum class Syntax { basic, extended, fixed };

  PosixRegex(std::string_view pattern, Syntax syntax, bool ignore_case = false);
  PosixRegex(PosixRegex&&) noexcept;
  PosixRegex& operator=(PosixRegex&&) noexcept;
  ~PosixRegex();

  /// False if it is malformed, or has what RE2 lacks, such as a back-reference.
  bool is_usable() const;
  /// The one text that it matches, if it has no operators; else empty.
  const std::string& literal() const { return literal_; }
  size_t group_count() const;

  /// Finds the leftmost longest match from `from` on. `groups[0]` gets the whole of it.
  bool find(std::string_view text, size_t from, std::span<std::string_view> groups) const;
  bool matches(std::string_view text) const { return find(text, 0, {}); }

private:
  bool is_faithful_ = true;
  std::string literal_;
  std::unique_ptr<re2::RE2> compiled_;
};

} // namespace irscan
