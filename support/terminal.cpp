#include "support/terminal.h"

#include "support/descriptor.h"
#include "support/utf8.h"

#include <fmt/format.h>

#include <algorithm>
#include <unistd.h>

namespace irscan {

std::string printable(std::string_view text) {
  std::string result;
  while (true) {
    const size_t plain =
        std::ranges::find_if(text, [](unsigned char c) { return c < ' ' ? c != '\t' : c > '~'; }) -
        text.begin();
    result += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty())
      return result;
    // U+0080 to U+009F are controls too: U+009B starts an escape sequence.
    const Utf8Character character = first_character(text);
    const bool is_printable = character.code_point >= 0xa0U;
    if (is_printable)
      result += text.substr(0, character.size);
    else
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    text.remove_prefix(is_printable ? character.size : 1);
  }
}

std::string with_commas(uint64_t number) {
  std::string digits = std::to_string(number);
  for (size_t end = digits.size(); end > 3; end -= 3)
    digits.insert(end - 3, 1, ',');
  return digits;
}

std::string counted(uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

constinit std::atomic<int> error_descriptor = STDERR_FILENO;

void notice(std::string_view message) {
  std::string lines = "irscan: ";
  do {
    const size_t end = std::min(message.find('\n'), message.size());
    lines += printable(message.substr(0, end)) + '\n';
    message.remove_prefix(std::min(end + 1, message.size()));
  } while (!message.empty());
  write_all(error_descriptor, lines);
}

Palette Palette::make(bool colour) {
  if (!colour)
    return {};
  return {.reset = "\033[0m",
          .bold = "\033[1m",
          .faint = "\033[2m",
          .error = "\033[1;31m",
          .warning = "\033[1;35m",
          .good = "\033[1;32m",
          .path = "\033[35m",
          .line_number = "\033[32m",
          .hit = "\033[1;31m"};
}

} // namespace irscan
