#include "support/utf8.h"

#include <algorithm>
#include <bit>

namespace irscan {

Utf8Character first_character(std::string_view text) {
  const unsigned char lead = text.front();
  if (lead < 0x80)
    return {lead};
  if (lead < 0xc2 || lead > 0xf4)
    return {};
  // Four lead bytes allow only some second bytes. The others would spell a character that has a
  // shorter form (E0, F0), a surrogate (ED), or a number past U+10FFFF (F4).
  const unsigned char lowest_second = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  const unsigned char highest_second = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  const size_t size = std::countl_one(lead);
  char32_t code_point = lead & (0x7f >> size);
  for (size_t at = 1; at < size; ++at) {
    if (at == text.size() || starts_character(text[at]))
      return {.size = at};
    const unsigned char byte = text[at];
    if (at == 1 && (byte < lowest_second || byte > highest_second))
      return {};
    code_point = code_point << 6 | (byte & 0x3f);
  }
  return {code_point, size};
}

bool is_utf8(std::string_view text) {
  const auto is_ascii = [](unsigned char byte) { return byte < 0x80; };
  text.remove_prefix(std::ranges::find_if_not(text, is_ascii) - text.begin());
  while (!text.empty()) {
    const Utf8Character character = first_character(text);
    if (!character.code_point)
      return false;
    text.remove_prefix(character.size);
  }
  return true;
}

std::string as_utf8(std::string_view text) {
  if (is_utf8(text))
    return std::string(text);
  std::string result;
  while (!text.empty()) {
    const Utf8Character character = first_character(text);
    result += character.code_point ? text.substr(0, character.size) : "\uFFFD";
    text.remove_prefix(character.size);
  }
  return result;
}

size_t utf16_size(std::string_view text) {
  size_t units = 0;
  while (!text.empty()) {
    const Utf8Character character = first_character(text);
    units += character.code_point > 0xffffU ? 2 : 1;
    text.remove_prefix(character.size);
  }
  return units;
}

} // namespace irscan
