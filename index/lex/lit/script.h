// The commands of a lit test, with continuation lines joined and substitutions made.
#pragma once

#include "index/lex/lit/keywords.h"
#include "index/lex/lit/shell.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

class TestScript {
public:
  /// `lines` points into `text`; nothing else does.
  explicit TestScript(std::string_view text);
  TestScript(const TestScript&) = delete;
  TestScript& operator=(const TestScript&) = delete;

  std::vector<LitLine> lines;
  std::vector<ShellCommand> commands;
  uint32_t xfail_line = 0;     ///< the first XFAIL:, if there is one
  bool always_xfails = false;  ///< `XFAIL: *`, rather than on some targets
  uint32_t oversized_line = 0; ///< a RUN line whose substitutions are past the limits

  bool is_test() const { return !commands.empty() || oversized_line != 0; }

private:
  std::string expanded_;
  std::vector<std::string_view> words_;
};

} // namespace irscan
