// Finds the lines of a file that lit reads: RUN:, DEFINE:, XFAIL: and their kin.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace irscan {

enum class LitKeyword : uint8_t { run, define, redefine, xfail, requirement, unsupported };

struct LitLine {
  LitKeyword keyword = LitKeyword::run;
  uint32_t line = 0;     ///< from 1; 0 when it was found by `find_lit_keyword`
  size_t offset = 0;     ///< of the keyword in the text
  std::string_view body; ///< what follows the colon, without blanks at its end
};

/// As in lit, a keyword counts anywhere on a line, even at the end of a word, and a line that ends
/// in `END.` ends the search.
std::vector<LitLine> find_lit_lines(std::string_view text);

/// The first keyword on one line.
std::optional<LitLine> find_lit_keyword(std::string_view line);

} // namespace irscan
