// Quotes a word for a command that irscan advises.
#pragma once

#include "support/characters.h"

#include <algorithm>
#include <string>
#include <string_view>

namespace irscan {

/// `word` as a POSIX shell, or lit, must be given it.
inline std::string shell_word(std::string_view word) {
  constexpr auto is_plain = ascii::Set::alphanumeric_and("%+,-./:=@_");
  if (!word.empty() && std::ranges::all_of(word, is_plain))
    return std::string(word);
  std::string quoted = "'";
  for (const char c : word)
    quoted += c == '\'' ? std::string_view(R"('\'')") : std::string_view(&c, 1);
  return quoted + "'";
}

} // namespace irscan
