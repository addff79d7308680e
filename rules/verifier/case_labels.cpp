#include "rules/verifier/case_labels.h"

#include "support/characters.h"

#include <algorithm>

namespace irscan {
namespace {

// Far beyond any real verifier; they keep the work linear on other text.
constexpr size_t most_nested_switches = 32;
constexpr size_t most_labels = 256;

std::string without_separators(std::string_view name) {
  std::string letters(name);
  std::erase_if(letters, [](char c) { return c == '.' || c == '_'; });
  return letters;
}

} // namespace

CaseLabels::CaseLabels(const CSource& source, IntrinsicNames intrinsics) : source_(source) {
  for (const std::string_view name : intrinsics.names())
    intrinsics_.emplace(without_separators(name.substr(intrinsic_prefix.size())), name);
}

// An enumerator mostly has underscores for the dots, but `vastart` is `llvm.va_start`.
std::string CaseLabels::intrinsic_named(std::string_view enumerator) const {
  if (const auto known = intrinsics_.find(without_separators(enumerator));
      known != intrinsics_.end())
    return std::string(known->second);
  std::string name = "llvm." + std::string(enumerator);
  std::ranges::replace(name, '_', '.');
  return name;
}

void CaseLabels::add_label(size_t place) {
  Switch& inner = switches_.back();
  if (inner.last_colon + 1 != place && !inner.falls_through)
    inner.names.clear();
  inner.falls_through = false;

  size_t colon = place + 1;
  while (source_[colon].is("::") || (source_[colon].is_identifier() && !source_[colon].is("case") &&
                                     !source_[colon].is("default")))
    ++colon;
  inner.last_colon = colon;
  if (colon < place + 4 || inner.names.size() == most_labels)
    return;
  const std::string_view enumerator = source_[colon - 1].text;
  if (source_[colon - 3].is("Intrinsic"))
    inner.names.push_back(intrinsic_named(enumerator));
  else if (source_[colon - 3].is("Instruction"))
    inner.names.push_back(ascii::lowered(enumerator));
}

void CaseLabels::advance_to(size_t place) {
  while (!switches_.empty() && switches_.back().end <= place)
    switches_.pop_back();
  const CToken& token = source_[place];
  if (token.is("switch") && switches_.size() < most_nested_switches)
    switches_.push_back({.end = source_.partner(source_.partner(place + 1) + 1)});
  else if (switches_.empty())
    return;
  else if (token.is("case") || token.is("default"))
    add_label(place);
  else if (token.is("fallthrough") || token.is("LLVM_FALLTHROUGH"))
    switches_.back().falls_through = true;
}

std::vector<std::string> CaseLabels::current() const {
  const auto named = std::find_if(switches_.rbegin(), switches_.rend(),
                                  [](const Switch& one) { return !one.names.empty(); });
  return named == switches_.rend() ? std::vector<std::string>() : named->names;
}

} // namespace irscan
