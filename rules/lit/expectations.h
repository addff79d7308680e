// What a test's CHECK lines want a tool to say about a module, what the tool would say, and whether
// the two agree.
#pragma once

#include "rules/lit/data_flow.h"
#include "rules/lit/use.h"
#include "rules/module.h"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// The patterns that must match, in order. CHECK-NOT and CHECK-EMPTY ask for no message, and are
/// left out.
std::vector<Expectation> read_expectations(const StderrCheck& check);

/// What a tool wrote, with its blanks merged as FileCheck merges them.
class CheckedOutput {
public:
  explicit CheckedOutput(std::string_view text);

  /// The first pattern that has no match after those before it. Since the text is rebuilt from
  /// diagnostics, -NEXT and -SAME need not be adjacent, and a variable matches anything.
  const Expectation* first_unmet(std::span<const Expectation> expectations) const;
  bool meets_any(std::span<const Expectation> expectations) const;

private:
  size_t find(const Expectation& expectation, size_t from) const;

  std::string text_;
};

/// Whether `tool_messages` has all that this tool says.
bool knows_wording_of(std::string_view tool);

/// What the tool would write to standard error: the diagnostics, with its own words around them.
std::string tool_messages(const ModuleResult& module, const ModuleUse& use, uint32_t hidden_lines);

/// LLVM's words alone, which any tool passes on.
std::string bare_messages(const ModuleResult& module);

/// Whether some check spells out one of the module's messages, whatever it has around it.
bool quotes_a_message(std::span<const Expectation> checks, const ModuleResult& module);

/// A check for the words with which a tool gives up on its input or on that input's debug info.
const Expectation* find_check_for_rejection(std::span<const Expectation> checks);

} // namespace irscan
