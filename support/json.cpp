#include "support/json.h"

#include "support/output.h"
#include "support/utf8.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace irscan {
namespace {

/// The bytes that go into a string as they are, with no look at their neighbours.
constexpr std::array<bool, 256> is_plain_in_json = [] {
  std::array<bool, 256> table{};
  for (size_t byte = ' '; byte < 0x80; ++byte)
    table[byte] = byte != '"' && byte != '\\';
  return table;
}();

/// Empty for a byte that is not written as a backslash and one more character.
std::string_view short_escape(char byte) {
  switch (byte) {
  case '"':
    return "\\\"";
  case '\\':
    return "\\\\";
  case '\n':
    return "\\n";
  case '\r':
    return "\\r";
  case '\t':
    return "\\t";
  default:
    return {};
  }
}

} // namespace

inline char* JsonWriter::room_for(size_t bytes) {
  if (size_ + bytes > buffer_.size())
    buffer_.resize(size_ + bytes + 4096);
  return buffer_.data() + size_;
}

inline void JsonWriter::append(std::string_view bytes) {
  std::copy_n(bytes.data(), bytes.size(), room_for(bytes.size()));
  size_ += bytes.size();
}

void JsonWriter::start_line(uint32_t indent) {
  append("\n");
  std::fill_n(room_for(indent), indent, ' ');
  size_ += indent;
}

/// Writes the comma and the white space that go before a key or a value.
inline void JsonWriter::separate() {
  const After after = std::exchange(after_, After::value);
  if (after == After::key)
    return;
  if (after == After::value)
    append(",");
  if (next_indent_)
    start_line(*std::exchange(next_indent_, std::nullopt));
  else if (layout_.indent > 0 && depth_ > 0)
    start_line(layout_.indent * depth_);
  else if (layout_.spaced && after == After::value)
    append(" ");
}

inline void JsonWriter::append_quoted(std::string_view text) {
  // Nearly every text is plain, so it is copied while it is checked, and written again if it is
  // not.
  char* next = room_for(text.size() + 2);
  bool is_plain = true;
  *next++ = '"';
  for (const char byte : text) {
    is_plain &= is_plain_in_json[static_cast<unsigned char>(byte)];
    *next++ = byte;
  }
  *next = '"';
  if (is_plain)
    size_ += text.size() + 2;
  else
    append_escaped(text);
}

void JsonWriter::append_escaped(std::string_view text) {
  const auto is_plain = [](unsigned char byte) { return is_plain_in_json[byte]; };
  append("\"");
  while (true) {
    const size_t plain = std::ranges::find_if_not(text, is_plain) - text.begin();
    append(text.substr(0, plain));
    text.remove_prefix(plain);
    if (text.empty())
      break;
    const Utf8Character character = first_character(text);
    if (const std::string_view escape = short_escape(text.front()); !escape.empty())
      append(escape);
    else if (!character.code_point)
      append("\uFFFD");
    else if (*character.code_point < ' ')
      append(fmt::format("\\u{:04x}", uint32_t{*character.code_point}));
    else
      append(text.substr(0, character.size));
    text.remove_prefix(character.size);
  }
  append("\"");
}

void JsonWriter::value(std::string_view text) {
  separate();
  append_quoted(text);
}

void JsonWriter::value(double number) {
  verbatim(std::isfinite(number) ? fmt::format("{:.17g}", number) : "null");
}

void JsonWriter::integer(int64_t number) {
  const fmt::format_int digits(number);
  verbatim({digits.data(), digits.size()});
}

void JsonWriter::integer(uint64_t number) {
  const fmt::format_int digits(number);
  verbatim({digits.data(), digits.size()});
}

void JsonWriter::verbatim(std::string_view json) {
  separate();
  append(json);
}

JsonWriter& JsonWriter::key(std::string_view name) {
  separate();
  append_quoted(name);
  if (layout_.spaced)
    append(": ");
  else
    append(":");
  after_ = After::key;
  return *this;
}

void JsonWriter::open(char bracket) {
  separate();
  append({&bracket, 1});
  after_ = After::opening;
  ++depth_;
}

void JsonWriter::close(char bracket) {
  --depth_;
  if (layout_.indent > 0 && after_ != After::opening)
    start_line(layout_.indent * depth_);
  append({&bracket, 1});
  after_ = After::value;
  next_indent_.reset();
}

void JsonWriter::end_document() {
  append("\n");
  after_ = After::opening;
}

size_t JsonWriter::send(Output& output) {
  output.write({buffer_.data(), size_});
  return std::exchange(size_, 0);
}

std::string JsonWriter::take() {
  buffer_.resize(std::exchange(size_, 0));
  return std::exchange(buffer_, {});
}

} // namespace irscan
