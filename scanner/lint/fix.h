// Applies the certain edits of a file's findings.
#pragma once

#include "scanner/lint/lint_file.h"

#include <functional>
#include <string>
#include <string_view>

namespace irscan {

struct FixedText {
  std::string text;
  uint32_t fixes = 0; ///< how many findings were fixed
  FileLint lint;      ///< of `text`
};

/// One fix may bring another to light, as when a mended RUN line enables a misspelt prefix. So it
/// fixes and lints in turns until nothing is left. `lint` is that of `text`.
FixedText fix_text(std::string_view text, FileLint lint,
                   const std::function<bool(const Finding&)>& is_wanted,
                   const std::function<FileLint(std::string_view)>& lint_again);

/// A patch for `git apply` or `patch -p1`. Both texts have the same number of lines.
std::string unified_diff(std::string_view path, std::string_view before, std::string_view after);

} // namespace irscan
