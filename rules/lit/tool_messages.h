// What LLVM's tools write to standard error about a module that they reject.
#pragma once

#include "rules/lit/use.h"
#include "rules/module.h"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace irscan {

/// Whether `tool_messages` has all that this tool says.
bool knows_wording_of(std::string_view tool);

/// The diagnostics with the tool's own words around them.
std::string tool_messages(const ModuleResult& module, const Use& use, uint32_t hidden_lines);

/// LLVM's words alone, which any tool passes on.
std::string bare_messages(const ModuleResult& module);

/// Whether some check spells out one of the module's messages, whatever it has around it.
bool quotes_a_message(std::span<const Expectation> checks, const ModuleResult& module);

/// A check for the words with which a tool gives up on its input or on that input's debug info.
const Expectation* find_check_for_rejection(std::span<const Expectation> checks);

} // namespace irscan
