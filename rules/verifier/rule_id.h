// Names the rule behind one of LLVM's messages, such as "parser/use-of-undefined-value".
#pragma once

#include "engine/jobs.h"

#include <string>
#include <string_view>

namespace irscan {

/// Of the warning that a module's `^0 = ...` lines were skipped.
constexpr std::string_view unread_summary_rule = "parser/the-summary-was-not-checked";

/// For a valid module that its test expects to be rejected, which has no diagnostic to show.
constexpr std::string_view not_rejected_rule = "verifier/expected-rejection-is-missing";

/// The message's own words, without the names, types and numbers that vary. It depends on nothing
/// but its arguments, so a message built from LLVM's source, with "?" for each part that is filled
/// in at run time, gets the same id as the real one.
std::string rule_id(Stage stage, std::string_view message);

/// Whether `typed` is `id`, with or without the part up to its slash.
bool names_rule(std::string_view typed, std::string_view id);

/// Whether `message` is `pattern` with some text in the place of each `gap`.
bool fits_template(std::string_view message, std::string_view pattern, std::string_view gap);

} // namespace irscan
