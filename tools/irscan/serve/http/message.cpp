#include "tools/irscan/serve/http/message.h"

#include "support/characters.h"
#include "support/paths.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace irscan {

Address::Address(std::string_view target) : path_(percent_decoded(take_until(target, '?'))) {
  while (!target.empty()) {
    std::string_view value = take_until(target, '&');
    std::string name = percent_decoded(take_until(value, '='), ' ');
    if (!value.empty())
      parameters_.emplace_back(std::move(name), percent_decoded(value, ' '));
  }
}

std::vector<std::string_view> Address::all(std::string_view name) const {
  std::vector<std::string_view> values;
  for (const auto& [known, value] : parameters_) {
    if (known != name)
      continue;
    if (value.size() > max_parameter_size)
      throw HttpError(400, fmt::format("'{}' may have at most {} bytes", name, max_parameter_size));
    values.emplace_back(value);
  }
  return values;
}

std::string_view Address::text(std::string_view name) const {
  const std::vector<std::string_view> values = all(name);
  return values.empty() ? std::string_view() : values.front();
}

std::string_view Address::required(std::string_view name) const {
  const std::string_view value = text(name);
  if (value.empty())
    throw HttpError(400, fmt::format("'{}' is required", name));
  return value;
}

uint32_t Address::number(std::string_view name, uint32_t fallback, uint32_t most) const {
  const std::string_view value = text(name);
  if (value.empty())
    return fallback;
  uint32_t number = 0;
  const auto [end, fault] = std::from_chars(value.begin(), value.end(), number);
  if (fault != std::errc() || end != value.end() || number > most)
    throw HttpError(400, fmt::format("'{}' must be a number from 0 to {}", name, most));
  return number;
}

size_t Address::choice(std::string_view name, std::span<const std::string_view> choices) const {
  const std::string_view value = text(name);
  const auto chosen = value.empty() ? choices.begin() : std::ranges::find(choices, value);
  if (chosen != choices.end())
    return chosen - choices.begin();
  std::string list;
  for (const std::string_view choice : choices)
    append_item(list, ", ", choice);
  throw HttpError(400, fmt::format("'{}' must be one of {}", name, list));
}

bool Address::flag(std::string_view name) const {
  constexpr std::string_view choices[] = {"false", "true"};
  return choice(name, choices) == 1;
}

std::string Address::without(std::string_view name) const {
  // Two slashes at its start would make it the address of another host.
  std::string target =
      '/' + percent_encoded(path_.substr(std::min(path_.find_first_not_of('/'), path_.size())));
  char separator = '?';
  for (const auto& [known, value] : parameters_)
    if (known != name)
      target +=
          std::exchange(separator, '&') + percent_encoded(known) + '=' + percent_encoded(value);
  return target;
}

} // namespace irscan
