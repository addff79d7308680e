// Writes JSON, for every report, printer and route:
//
//   JsonWriter json;
//   json.document([&] {
//     json.member("path", "a.ll").member_or_null("line", 0U);
//     json.values("rules", rules);
//   });
//
// gives {"path":"a.ll","line":null,"rules":[...]} and a newline. Members come out in the order in
// which they are written, and no tree of values is built.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace irscan {

class Output;

/// Where white space goes. By default there is none.
struct JsonLayout {
  bool spaced = false; ///< a space follows each colon and comma
  uint32_t indent = 0; ///< if not 0, each member and item has a line, indented so much a level

  static constexpr JsonLayout indented(uint32_t width) { return {true, width}; }
};

class JsonWriter {
public:
  explicit JsonWriter(JsonLayout layout = {}) : layout_(layout) {}
  JsonWriter(const JsonWriter&) = delete;
  JsonWriter& operator=(const JsonWriter&) = delete;

  /// Bytes that are not UTF-8 become U+FFFD, here and in keys.
  void value(std::string_view text);
  void value(std::same_as<bool> auto truth) { verbatim(truth ? "true" : "false"); }
  template <std::integral Number>
    requires(!std::same_as<Number, bool>)
  void value(Number number) {
    if constexpr (std::signed_integral<Number>)
      integer(int64_t{number});
    else
      integer(uint64_t{number});
  }
  /// With 17 digits, which read back as the same number. JSON has no infinity or NaN: they are
  /// null.
  void value(double number);
  void value(std::nullopt_t) { verbatim("null"); }
  template <class Value>
  void value(const std::optional<Value>& maybe) {
    maybe ? value(*maybe) : value(std::nullopt);
  }
  /// Copies text that is JSON already: a value, or in an object one or more members.
  void verbatim(std::string_view json) {
    separate();
    append(json);
  }

  /// The next value belongs to this name.
  JsonWriter& key(std::string_view name);
  JsonWriter& member(std::string_view name, const auto& content) {
    key(name).value(content);
    return *this;
  }
  /// An empty text and the number 0, which stand for "none" and "unknown", are written as null.
  JsonWriter& member_or_null(std::string_view name, std::string_view text) {
    return text.empty() ? member(name, std::nullopt) : member(name, text);
  }
  JsonWriter& member_or_null(std::string_view name, uint32_t number) {
    return number == 0 ? member(name, std::nullopt) : member(name, number);
  }

  void object(const auto& write_members) {
    open('{');
    write_members();
    close('}');
  }
  void array(const auto& write_items) {
    open('[');
    write_items();
    close(']');
  }
  /// A member that is an array, with an object for each item.
  void objects(std::string_view name, auto&& items, const auto& write_members) {
    key(name).array([&] {
      for (const auto& item : items)
        object([&] { write_members(item); });
    });
  }
  /// A member that is an array of the items themselves.
  void values(std::string_view name, auto&& items) {
    key(name).array([&] {
      for (const auto& item : items)
        value(item);
    });
  }
  /// An outermost object and a newline. Several in a row make JSON Lines.
  void document(const auto& write_members) {
    object(write_members);
    end_document();
  }

  /// The next member or item of the open object or array, if there is one, starts a line.
  JsonWriter& break_line(uint32_t indent) {
    next_indent_ = indent;
    return *this;
  }

  /// How many bytes are in the buffer.
  size_t size() const { return end_ - buffer_.data(); }
  /// Both empty the buffer, and may be called in mid-document.
  void send(Output& output);
  std::string take();
  /// Called after each row, it keeps a long report from being held whole.
  void send_if_long(Output& output) {
    if (size() > (128 << 10))
      send(output);
  }

private:
  /// What was written last, which decides what goes before the next key or value.
  enum class After : uint8_t { opening, key, value };

  void integer(int64_t number);
  void integer(uint64_t number);
  void open(char bracket);
  void close(char bracket);
  void end_document();
  void separate_by_line();
  void start_line(uint32_t indent);
  void append_quoted(std::string_view text);
  void append_escaped(std::string_view text);
  void grow(size_t bytes);

  /// Writes the comma and the white space that go before a key or a value.
  void separate() {
    if (after_ != After::key) {
      if (next_indent_ || (layout_.indent > 0 && depth_ > 0))
        separate_by_line();
      else if (after_ == After::value)
        append_mark(',');
    }
    after_ = After::value;
  }
  /// A comma or a colon, and the space that the layout may ask for.
  void append_mark(char mark) {
    char* const place = room_for(2);
    end_ = place + (layout_.spaced ? 2 : 1);
    place[0] = mark;
    place[1] = ' ';
  }
  void append(std::string_view bytes) {
    end_ = std::copy_n(bytes.data(), bytes.size(), room_for(bytes.size()));
  }
  char* room_for(size_t bytes) {
    if (bytes > size_t(limit_ - end_))
      grow(bytes);
    return end_;
  }

  JsonLayout layout_;
  std::string buffer_; ///< holds the text up to `end_`, and spare room from there up to `limit_`
  char* end_ = buffer_.data();
  char* limit_ = end_;
  uint32_t depth_ = 0;
  After after_ = After::opening;
  std::optional<uint32_t> next_indent_;
};

} // namespace irscan
