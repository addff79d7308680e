// Tells a test that leaves its module alone from one that irscan merely cannot follow.
#pragma once

#include "index/lex/lit/script.h"

namespace irscan {

/// Whether lit's configuration supplies both the command's program and its files: `%run_test`.
bool is_whole_substitution(const ShellCommand& command);

/// The first command that may give the test's text to a tool in a way that irscan does not see:
/// through lit's configuration, another shell, a wildcard or a word that only holds `%s`.
const ShellCommand* find_opaque_command(const TestScript& script);

} // namespace irscan
