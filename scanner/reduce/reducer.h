// Makes a module smaller for as long as it passes a test.
#pragma once

#include "scanner/edit/draft.h"

#include <functional>

namespace irscan::reduce {

struct Goal {
  /// Once it has said yes, that draft is the best so far.
  std::function<bool(const edit::PrintedDraft&)> accepts;
  /// Removes only whole statements, and keeps the quotes that make names of numbers.
  bool keeps_statements_whole = false;
  /// The fault may be that the phi in focus lacks an entry, or has one too many.
  bool spares_focus = false;
  /// A node in focus need not stay where it was, as long as LLVM verifies it.
  bool may_anchor_focus = false;
};

/// If `draft` has a focus, so has the result. The same answers give the same result.
edit::Draft reduce_draft(edit::Draft draft, const Goal& goal);

} // namespace irscan::reduce
