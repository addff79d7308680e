// Makes a module smaller for as long as it passes a test.
#pragma once

#include "scanner/edit/draft.h"

#include <functional>

namespace irscan::reduce {

struct Goal {
  /// The smallest things that may go. Above `phrases`, numbers stay in quotes.
  enum class Grain : uint8_t { globals, statements, phrases };

  /// Once it has said yes, that draft is the best so far.
  std::function<bool(const edit::PrintedDraft&)> accepts;
  Grain grain = Grain::phrases;
  /// The fault may be that the phi in focus lacks an entry, or has one too many.
  bool spares_focus = false;
  /// The result need not look like the original: a node in focus may be cut loose, and paths go.
  bool is_for_test = false;
};

/// If `draft` has a focus, so has the result. The same answers give the same result.
edit::Draft reduce_draft(edit::Draft draft, const Goal& goal);

} // namespace irscan::reduce
