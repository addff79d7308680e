// Reads UTF-8 that may be malformed, as users' files and their names can be.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace irscan {

/// False for the second, third and fourth bytes of a character.
constexpr bool starts_character(char byte) { return (byte & 0xc0) != 0x80; }

struct Utf8Character {
  std::optional<char32_t> code_point; ///< nothing if the bytes are malformed
  size_t size = 1;                    ///< in bytes
};

/// `text` must not be empty. A character that breaks off, such as the two bytes of "\xe2\x80!",
/// counts as one malformed character, as the Unicode Standard recommends.
Utf8Character first_character(std::string_view text);

bool is_utf8(std::string_view text);

/// `text` with U+FFFD in the place of each malformed character.
std::string as_utf8(std::string_view text);

/// How many UTF-16 code units `as_utf8(text)` would take.
size_t utf16_size(std::string_view text);

} // namespace irscan
