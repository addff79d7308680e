// The edits that give an intrinsic its right suffix throughout a test.
#pragma once

#include "rules/lint/finding.h"

#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace irscan {

/// It reads the text once, since a test may have hundreds of wrong suffixes.
class Renamer {
public:
  /// `text` is a test with one module, and must outlive it.
  explicit Renamer(std::string_view text);

  /// There are no edits if they might change what the test means.
  std::vector<LineEdit> edits(std::string_view old_name, std::string_view new_name) const;

private:
  struct Place {
    size_t offset = 0; ///< of the `@`
    uint32_t line = 0;
  };
  struct Mention;
  std::optional<std::vector<Mention>> mentions_of(std::string_view name) const;

  std::string_view text_;
  std::unordered_map<std::string_view, std::vector<Place>> places_; ///< by `llvm.*` name
};

} // namespace irscan
