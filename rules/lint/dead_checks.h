// Finds checks that FileCheck never reads: misspelt ones, and those of a prefix that is not
// enabled.
#pragma once

#include "rules/lint/comments.h"
#include "rules/lint/finding.h"

#include <span>
#include <string>
#include <vector>

namespace irscan {

/// A misspelt directive is found on each of its lines, and an unused prefix on its first.
void find_dead_checks(const Comments& comments, const TestScript& script,
                      std::span<const std::string> prefixes, std::vector<Finding>& findings);

} // namespace irscan
