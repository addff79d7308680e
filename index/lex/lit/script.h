// Reads a test as lit does: finds its RUN:, DEFINE: and XFAIL: lines, and makes commands of them.
#pragma once

#include "index/lex/lit/shell.h"

#include <cstdint>
#include <optional>
#include <string>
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

/// A name of lit's configuration, such as `%not_opt`, and what it stands for.
using Substitution = std::pair<std::string, std::string>;

/// The commands of a test, with continuation lines joined and substitutions made.
class TestScript {
public:
  /// `lines` points into `text`; nothing else does. Of `configured`, the first that fits counts.
  explicit TestScript(std::string_view text, std::span<const Substitution> configured = {});
  TestScript(const TestScript&) = delete;
  TestScript& operator=(const TestScript&) = delete;

  std::vector<LitLine> lines;
  std::vector<ShellCommand> commands;
  uint32_t xfail_line = 0;       ///< the first XFAIL:, if there is one
  bool always_xfails = false;    ///< `XFAIL: *`, rather than on some targets
  uint32_t unsupported_line = 0; ///< an UNSUPPORTED: or REQUIRES: that keeps it from ever running
  uint32_t oversized_line = 0;   ///< the RUN line at which substitutions grew too large; else 0

  bool is_test() const { return !commands.empty() || oversized_line != 0; }

private:
  std::string expanded_;                ///< the text that the commands' words point into
  std::vector<std::string_view> words_; ///< the commands' arguments
};

} // namespace irscan
