#include "tools/irscan/reports/line_hashes.h"

#include "support/text.h"
#include "support/utf8.h"

#include <fmt/format.h>

namespace irscan {
namespace {

/// A polynomial in 37 of the first 100 UTF-16 units that are no blanks or tabs. Any line ending
/// counts as LF, and the text is followed by U+FFFF and then by zeros.
uint64_t hash_of_start(std::string_view text) {
  uint64_t hash = 0;
  int units_left = 100;
  const auto add = [&](char32_t unit) {
    if (units_left-- > 0)
      hash = hash * 37 + unit;
  };
  while (units_left > 0 && !text.empty()) {
    const Utf8Character character = first_character(text);
    const char32_t code = character.code_point.value_or(U'\uFFFD');
    text.remove_prefix(text.starts_with("\r\n") ? 2 : character.size);
    if (code > 0xffff) {
      add(0xd800 + ((code - 0x10000) >> 10));
      add(0xdc00 + (code & 0x3ff));
    } else if (code != ' ' && code != '\t') {
      add(code == '\r' ? U'\n' : code);
    }
  }
  add(0xffff);
  for (int zeros = units_left; zeros > 0; --zeros)
    add(0);
  return hash;
}

} // namespace

std::string LineHashes::of_line(uint32_t line) {
  while (lines_.size() < line && !has_ended_) {
    const uint64_t hash = hash_of_start(rest_);
    lines_.emplace_back(hash, ++counts_[hash]);
    rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
    has_ended_ = !consume(rest_, "\r\n") && !consume(rest_, "\r") && !consume(rest_, "\n");
  }
  if (line > lines_.size())
    return {};
  return fmt::format("{:x}:{}", lines_[line - 1].first, lines_[line - 1].second);
}

} // namespace irscan
