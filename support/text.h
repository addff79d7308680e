// Small operations on text: trimming, cutting, joining and searching.
#pragma once

#include "support/lines.h"

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace irscan {

constexpr bool is_white_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

constexpr bool is_one_of(char c, std::string_view set) { return set.find(c) != set.npos; }

constexpr bool is_one_of(std::string_view word, std::span<const std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

constexpr std::string_view trim_start(std::string_view text) {
  while (!text.empty() && is_white_space(text.front()))
    text.remove_prefix(1);
  return text;
}

constexpr std::string_view trim_end(std::string_view text) {
  while (!text.empty() && is_white_space(text.back()))
    text.remove_suffix(1);
  return text;
}

constexpr std::string_view trim(std::string_view text) { return trim_end(trim_start(text)); }

/// "opt-" for "opt-22".
constexpr std::string_view without_trailing_digits(std::string_view text) {
  return text.substr(0, text.find_last_not_of("0123456789") + 1);
}

/// Appends `item` to `list`, after `separator` unless the list is still empty.
inline void append_item(std::string& list, std::string_view separator, std::string_view item) {
  list.append(list.empty() ? "" : separator).append(item);
}

/// Removes `start` from the front of `text` if it is there.
constexpr bool consume(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start))
    return false;
  text.remove_prefix(start.size());
  return true;
}

/// Removes and returns what comes before the first `separator`, which goes too.
constexpr std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view piece = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(piece.size() + 1, text.size()));
  return piece;
}

/// From `offset` up to the next newline.
constexpr std::string_view rest_of_line(std::string_view text, size_t offset) {
  text.remove_prefix(offset);
  return text.substr(0, text.find('\n'));
}

/// The whole line on which `offset` lies, without its newline.
inline std::string_view line_around(std::string_view text, size_t offset) {
  return rest_of_line(text, line_start(text, offset));
}

/// `text.find(needle, from)`, many times faster and in linear time.
size_t find_text(std::string_view text, std::string_view needle, size_t from = 0);

inline bool contains_text(std::string_view text, std::string_view needle) {
  return find_text(text, needle) != std::string_view::npos;
}

} // namespace irscan
