// Finds RUN lines that lit never runs, and commands that may fail for any reason.
#pragma once

#include "rules/lint/comments.h"
#include "rules/lint/finding.h"

#include <vector>

namespace irscan {

/// Reports commands behind a misspelt `RUN:`, as in `; RUM: llc %s`, and tells them from those that
/// were switched off on purpose, as in `; XUN: llc %s`.
void find_dead_run_lines(const Comments& comments, std::vector<Finding>& findings);

/// Reports each prefix that a FileCheck command enables and `text` has no check for.
void find_prefixes_without_checks(const TestScript& script, std::string_view text,
                                  std::vector<Finding>& findings);

/// The commands under `not` whose output goes to no pipe and no file, so that any error passes.
std::vector<const ShellCommand*> find_unchecked_failures(const TestScript& script);

/// Whether the test is one of FileCheck itself, whose directives are wrong on purpose.
bool tests_filecheck(const TestScript& script);

/// Whether checks may be run under prefixes that the RUN lines do not spell out, as when lit's
/// configuration or the shell supplies FileCheck or its options, or a program rewrites the checks.
bool may_hide_prefixes(const TestScript& script);

} // namespace irscan
