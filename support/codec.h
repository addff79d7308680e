// Turns plain values into bytes and back, for the index's records and for messages to workers.
//
// Integers, enums, doubles, strings, vectors, optionals and pairs work as they are. A struct lists
// its members with IRSCAN_FIELDS(a, b). A decoded string_view points into the encoded bytes.
#pragma once

#include "support/error.h"

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

#define IRSCAN_FIELDS(...)                                                                         \
  auto fields() { return std::tie(__VA_ARGS__); }                                                  \
  auto fields() const { return std::tie(__VA_ARGS__); }

namespace irscan {

/// Stored or received bytes are not what irscan wrote.
struct DamagedData : Error {
  using Error::Error;
};

inline void append_varint(std::string& out, uint64_t value) {
  for (; value >= 0x80; value >>= 7)
    out.push_back(static_cast<char>(value | 0x80));
  out.push_back(static_cast<char>(value));
}

[[gnu::noinline]] inline uint64_t take_long_varint(std::string_view& in) {
  uint64_t value = 0;
  for (int shift = 0; shift < 64 && !in.empty(); shift += 7) {
    const auto byte = static_cast<uint8_t>(in.front());
    in.remove_prefix(1);
    value |= uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80)
      return value;
  }
  throw DamagedData("a number is cut short");
}

[[gnu::always_inline]] inline uint64_t take_varint(std::string_view& in) {
  if (in.empty() || static_cast<uint8_t>(in.front()) >= 0x80)
    return take_long_varint(in);
  const auto value = static_cast<uint8_t>(in.front());
  in.remove_prefix(1);
  return value;
}

/// Reads the length of something whose elements take at least a byte each.
inline size_t take_length(std::string_view& in) {
  const uint64_t length = take_varint(in);
  if (length > in.size())
    throw DamagedData("a record is cut short");
  return length;
}

template <class T>
void encode_to(std::string& out, const T& value) {
  if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    append_varint(out, static_cast<uint64_t>(value));
  } else if constexpr (std::is_same_v<T, double>) {
    append_varint(out, std::bit_cast<uint64_t>(value));
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    append_varint(out, value.size());
    out.append(value);
  } else if constexpr (requires { value.fields(); }) {
    std::apply([&](const auto&... field) { (encode_to(out, field), ...); }, value.fields());
  } else if constexpr (requires { value.has_value(); }) {
    encode_to(out, value.has_value());
    if (value)
      encode_to(out, *value);
  } else if constexpr (requires { value.second; }) {
    encode_to(out, value.first);
    encode_to(out, value.second);
  } else {
    append_varint(out, value.size());
    for (const auto& element : value)
      encode_to(out, element);
  }
}

template <class T>
void decode_from(std::string_view& in, T& value) {
  if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    value = static_cast<T>(take_varint(in));
  } else if constexpr (std::is_same_v<T, double>) {
    value = std::bit_cast<double>(take_varint(in));
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    const size_t length = take_length(in);
    if (length > 0 || !value.empty()) // most strings are empty, and assigning one takes a call
      value = in.substr(0, length);
    in.remove_prefix(length);
  } else if constexpr (requires { value.fields(); }) {
    std::apply([&](auto&... field) { (decode_from(in, field), ...); }, value.fields());
  } else if constexpr (requires { value.has_value(); }) {
    value.reset();
    if (take_varint(in) != 0)
      decode_from(in, value.emplace());
  } else if constexpr (requires { value.second; }) {
    decode_from(in, value.first);
    decode_from(in, value.second);
  } else {
    value.resize(take_length(in));
    for (auto& element : value)
      decode_from(in, element);
  }
}

template <class T>
std::string encode(const T& value) {
  std::string out;
  encode_to(out, value);
  return out;
}

template <class T>
T decode(std::string_view in) {
  T value{};
  decode_from(in, value);
  return value;
}

} // namespace irscan
