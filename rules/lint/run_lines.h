// Finds RUN lines that lit never runs, and commands that may fail for any reason.
#pragma once

#include "rules/lint/comments.h"
#include "rules/lint/finding.h"

#include <vector>

namespace irscan {

void find_dead_run_lines(const Comments& comments, std::vector<Finding>& findings);

/// The commands under `not` of which nothing reads a word.
std::vector<const ShellCommand*> find_unchecked_failures(const TestScript& script);

/// Whether the test is one of FileCheck itself, whose odd directives are the point.
bool tests_filecheck(const TestScript& script);

/// Whether checks may be run under prefixes that the RUN lines do not spell out, as when lit's
/// configuration or the shell supplies FileCheck or its options.
bool may_hide_prefixes(const TestScript& script);

} // namespace irscan
