// Writes JUnit XML, laid out as lit writes it.
#pragma once

#include "scanner/tree/walk.h"
#include "support/output.h"

#include <string>
#include <string_view>
#include <vector>

namespace irscan {

struct JunitCase {
  enum class Outcome { passed, failed, skipped, error };

  std::string_view path; ///< the folder becomes the class name, and the file name the case's name
  std::string qualifier; ///< added to that name
  Outcome outcome = Outcome::passed;
  std::string type; ///< a rule id
  std::string message;
  std::string text;
};

/// Each of `skipped` that could not be read becomes one more case, with an error. A report
/// that would have no case gets one that is skipped.
void write_junit(std::string_view suite, std::vector<JunitCase> cases,
                 const std::vector<SkippedFile>& skipped, double seconds, Output& output);

} // namespace irscan
