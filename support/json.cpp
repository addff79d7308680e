#include "support/json.h"

#include "support/output.h"
#include "support/simd.h"
#include "support/utf8.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

namespace irscan {
namespace {

/// Printable ASCII other than a quote or a backslash goes into a string as it is. This takes one
/// signed byte or a vector of them.
auto is_plain_in_json(auto bytes) { return (bytes >= ' ') & (bytes != '"') & (bytes != '\\'); }

/// Copies a text of one to two words as its first word and its last, which may overlap.
template <class Word>
inline Lanes copy_two_words(std::string_view text, char* to) {
  Word first;
  Word last;
  std::memcpy(&first, text.data(), sizeof first);
  std::memcpy(&last, text.data() + text.size() - sizeof last, sizeof last);
  std::memcpy(to, &first, sizeof first);
  std::memcpy(to + text.size() - sizeof last, &last, sizeof last);
  using Words [[gnu::vector_size(lane_count)]] = Word;
  Words both = Words{} + first;
  both[1] = last;
  return std::bit_cast<Lanes>(both);
}

/// Copies `text`, and tells whether all of it is plain. A report is mostly short texts, for which a
/// loop over the bytes or a call to `memcpy` would be most of the time that writing it takes.
[[gnu::always_inline]] inline bool copy_and_check(std::string_view text, char* to) {
  Lanes plain = ~Lanes{};
  if (text.size() > lane_count) {
    for (size_t at = 0; at < text.size(); at += lane_count) {
      const size_t start = std::min(at, text.size() - lane_count);
      const Lanes bytes = lanes_at(&text[start]);
      std::memcpy(to + start, &bytes, lane_count);
      plain &= is_plain_in_json(bytes);
    }
  } else if (text.size() >= 8) {
    plain = is_plain_in_json(copy_two_words<uint64_t>(text, to));
  } else if (text.size() >= 4) {
    plain = is_plain_in_json(copy_two_words<uint32_t>(text, to));
  } else {
    for (const char byte : text)
      if (!is_plain_in_json<int8_t>(*to++ = byte))
        return false;
  }
  return leading_count(plain) == lane_count;
}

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

void JsonWriter::grow(size_t bytes) {
  const size_t used = size();
  buffer_.resize(used + bytes + 4096);
  end_ = buffer_.data() + used;
  limit_ = buffer_.data() + buffer_.size();
}

void JsonWriter::start_line(uint32_t indent) {
  append("\n");
  end_ = std::fill_n(room_for(indent), indent, ' ');
}

void JsonWriter::separate_by_line() {
  if (after_ == After::value)
    append(",");
  start_line(next_indent_.value_or(layout_.indent * depth_));
  next_indent_.reset();
}

[[gnu::always_inline]] inline void JsonWriter::append_quoted(std::string_view text) {
  char* const quote = room_for(text.size() + 2);
  if (!copy_and_check(text, quote + 1))
    return append_escaped(text);
  quote[0] = quote[text.size() + 1] = '"';
  end_ = quote + text.size() + 2;
}

void JsonWriter::append_escaped(std::string_view text) {
  append("\"");
  while (true) {
    const size_t plain = std::ranges::find_if_not(text, is_plain_in_json<int8_t>) - text.begin();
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

JsonWriter& JsonWriter::key(std::string_view name) {
  separate();
  append_quoted(name);
  append_mark(':');
  after_ = After::key;
  return *this;
}

void JsonWriter::open(char bracket) {
  verbatim({&bracket, 1});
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

void JsonWriter::send(Output& output) {
  output.write({buffer_.data(), size()});
  end_ = buffer_.data();
}

std::string JsonWriter::take() {
  buffer_.resize(size());
  std::string text = std::exchange(buffer_, {});
  end_ = limit_ = buffer_.data();
  return text;
}

} // namespace irscan
