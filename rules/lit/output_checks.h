// The commands that check what a tool writes: what to keep of them, and whether they would pass.
#pragma once

#include "rules/lit/data_flow.h"
#include "rules/lit/tool_run.h"
#include "rules/lit/use.h"

#include <cstdint>
#include <string>
#include <string_view>

namespace irscan {

/// A word of a RUN line as the tools would be given it, but with %S and %T for the folders, on
/// which a record must not depend.
std::string spell_paths(std::string_view word, std::string_view test_name);

/// All that is needed to run the check later, when the test's text is gone.
OutputCheck keep_check(const CheckedStream& checked, std::string_view test_name);

/// The first line on which the check wants to see such text; 0 if there is none.
uint32_t find_line_that_wants(const OutputCheck& check, bool (*is_such)(std::string_view pattern));

/// Whether more text could make the check fail, as with `CHECK-NOT`, `not grep` and `count`.
bool forbids_text(const OutputCheck& check);

struct CheckResult {
  enum class Kind : uint8_t {
    passed,
    failed,
    refused, ///< FileCheck would not take the checks
    unknown,
  };

  Kind kind = Kind::unknown;
  uint32_t line = 0;   ///< of the test: the check at fault, or else the checker's RUN line
  std::string matched; ///< the lines of its input on which it found what it wants
  bool found_forbidden_text = false; ///< so it fails whatever text may follow
  bool met_limit = false;
};

/// Gives the checker `run.errors`, if it sees them, as all of its input.
CheckResult run_check(const OutputCheck& check, const ModuleUse& use, const ToolRun& run,
                      const Limits& limits);

} // namespace irscan
