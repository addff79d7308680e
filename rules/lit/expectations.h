// What a test's CHECK lines want a tool to say, and whether it said so.
#pragma once

#include "rules/lit/streams.h"
#include "rules/lit/use.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// The patterns that must match, in order. CHECK-NOT and CHECK-EMPTY ask for no message, and are
/// left out.
std::vector<Expectation> read_expectations(const Inspection& inspection);

/// What a tool wrote, with its blanks merged as FileCheck merges them.
class Transcript {
public:
  explicit Transcript(std::string_view text);

  /// The first pattern that has no match after those before it. Since the text is rebuilt from
  /// diagnostics, -NEXT and -SAME need not be adjacent, and a variable matches anything.
  const Expectation* first_unmet(std::span<const Expectation> expectations) const;
  bool meets_any(std::span<const Expectation> expectations) const;

private:
  size_t find(const Expectation& expectation, size_t from) const;

  std::string text_;
};

} // namespace irscan
