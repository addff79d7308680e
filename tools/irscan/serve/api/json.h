// Writes JSON straight into a string. llvm::json::OStream would copy and check each text twice.
#pragma once

#include "tools/irscan/reports/json_text.h"

#include <concepts>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>

namespace irscan {

class Json {
public:
  void value(std::string_view text) { append_json_string(next(), text); }
  void value(std::same_as<bool> auto truth) { next() += truth ? "true" : "false"; }
  template <std::integral Number>
    requires(!std::same_as<Number, bool>)
  void value(Number number) {
    next() += std::to_string(number);
  }
  void value(std::nullopt_t) { next() += "null"; }
  template <class Value>
  void value(const std::optional<Value>& maybe) {
    maybe ? value(*maybe) : value(std::nullopt);
  }

  /// The next value belongs to this name.
  Json& key(std::string_view name) {
    value(name);
    text_ += ':';
    return *this;
  }
  Json& member(std::string_view name, const auto& content) {
    key(name).value(content);
    return *this;
  }
  /// `null` for an empty text or for 0, which stand for "none" and "unknown".
  Json& member_or_null(std::string_view name, const auto& content) {
    append_json_or_null(key(name).next(), content);
    return *this;
  }

  void object(const auto& write_members) {
    next() += '{';
    write_members();
    text_ += '}';
  }
  void array(const auto& write_items) {
    next() += '[';
    write_items();
    text_ += ']';
  }
  /// An array with an object for each item.
  void objects(std::string_view name, auto&& items, const auto& write_members) {
    key(name).array([&] {
      for (const auto& item : items)
        object([&] { write_members(item); });
    });
  }
  void values(std::string_view name, auto&& items) {
    key(name).array([&] {
      for (const auto& item : items)
        value(item);
    });
  }

  std::string take() { return std::move(text_ += '\n'); }

private:
  std::string& next() {
    if (!text_.empty() && text_.back() != '{' && text_.back() != '[' && text_.back() != ':')
      text_ += ',';
    return text_;
  }

  std::string text_;
};

} // namespace irscan
