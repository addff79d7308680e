#include "support/terminal.h"

#include "support/descriptor.h"

#include <fmt/format.h>

#include <algorithm>
#include <clocale>
#include <cwchar>
#include <unistd.h>

namespace irscan {

/// The length of the printable character beyond ASCII that `text` starts with, or 0.
static size_t printable_character_size(std::string_view text) {
  static const auto utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const auto previous = uselocale(utf8);
  wchar_t character = 0;
  std::mbstate_t state{};
  const size_t size = std::mbrtowc(&character, text.data(), text.size(), &state);
  uselocale(previous);
  return size <= 4 && character >= 0xa0 && character <= 0x10ffff ? size : 0;
}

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
    const size_t size = printable_character_size(text);
    if (size > 0)
      result += text.substr(0, size);
    else
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    text.remove_prefix(std::max<size_t>(size, 1));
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

void notice(std::string_view message) {
  std::string lines = "irscan: ";
  do {
    const size_t end = std::min(message.find('\n'), message.size());
    lines += printable(message.substr(0, end)) + '\n';
    message.remove_prefix(std::min(end + 1, message.size()));
  } while (!message.empty());
  write_all(STDERR_FILENO, lines);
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
