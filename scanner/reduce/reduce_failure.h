// Reduces a module that fails, to one that fails in the same way and at the same statement.
#pragma once

#include "scanner/reduce/failure.h"

#include <functional>
#include <string>
#include <string_view>

namespace irscan::reduce {

struct Reduced {
  std::string text; ///< without a header
  Failure failure;
  Diagnostic error; ///< the one that was kept

  std::string as_test(const Trial& trial) const {
    return test_header(failure, error, trial) + text;
  }
};

struct ReduceOptions {
  /// For a test of a check: any verdict will do, and the error must have this property too.
  std::function<bool(const Diagnostic&)> is_wanted;
  /// Called with each better result.
  std::function<void(const Reduced&)> on_better;
};

/// `start` holds the module, its failure with places, and the error to keep. Gives nothing if the
/// failure does not survive even the dropping of comments and blanks.
std::optional<Reduced> reduce_failure(const Reduced& start, const Trial& trial,
                                      const ReduceOptions& options);

/// How it fails in a fresh worker, as it would in LLVM's own tool. Nothing if its error is gone.
std::optional<Reduced> confirmed(const Reduced& reduced, const Trial& trial);

} // namespace irscan::reduce
