// Looks in a module that has failed for a sign that it was made for another release of LLVM.
#pragma once

#include "rules/module.h"

#include <string_view>

namespace irscan {

/// `producer` is such as "LLVM23.1.0". Empty unless it is of another release than `major`.
VersionClue clue_in_producer(std::string_view producer, unsigned major);

/// By the module's `llvm.ident`, or by the syntax on the line of `error`.
VersionClue clue_in_text(std::string_view text, const Diagnostic& error, unsigned major);

} // namespace irscan
