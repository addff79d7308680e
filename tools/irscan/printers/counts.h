// Prints the table of `irscan top` and of `irscan match --count-by`.
#pragma once

#include "scanner/search/tally.h"
#include "support/output.h"
#include "support/terminal.h"

namespace irscan {

/// The heading is only for people, so that `| head` and `| awk` see nothing but rows.
void write_counts(Output& output, const std::vector<Count>& counts, std::string_view subject,
                  const Palette& palette);

void write_counts_as_json(Output& output, const std::vector<Count>& counts);

} // namespace irscan
