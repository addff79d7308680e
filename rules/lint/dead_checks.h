// Finds checks that FileCheck never reads, because they are misspelt or their prefix is not
// enabled.
#pragma once

#include "rules/lint/comments.h"
#include "rules/lint/finding.h"

#include <span>
#include <string>
#include <vector>

namespace irscan {

/// `prefixes` are the enabled ones, sorted. A misspelt directive is reported on each of its lines,
/// and an unused prefix only on its first.
void find_dead_checks(const Comments& comments, const TestScript& script,
                      std::span<const std::string> prefixes, std::vector<Finding>& findings);

} // namespace irscan
