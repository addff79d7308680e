// How a module fails, and whether another fails in the same way.
#pragma once

#include "scanner/passes/pipeline.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace irscan::reduce {

/// How modules are put to the test. Without a pipeline they are only verified.
struct Trial {
  Reading reading;
  Limits limits;
  const Pipeline* pipeline = nullptr;
  Pipeline::Watch watch = Pipeline::Watch::none;
};

struct Failure {
  Verdict verdict = Verdict::valid;
  std::vector<Diagnostic> errors; ///< at their places in the text, if those were wanted
  bool aborts = false;            ///< LLVM's reader finds the module broken, and its tools abort
};

/// `text` needs no comments. With a pipeline, a module that is broken by itself has no errors.
Failure failure_of(std::string_view text, const Trial& trial, bool wants_places = false);

/// Whether they have the same rule and pass. The parser's and the verifier's errors need the same
/// words too, since one rule may stand for every misplaced attribute.
bool is_same_error(const Diagnostic& one, const Diagnostic& other);

/// The comments that make a lit test of a module whose failure includes `error`.
std::string test_header(const Failure& failure, const Diagnostic& error, const Trial& trial);

} // namespace irscan::reduce
