// Writes JUnit XML, laid out as lit writes it.
#pragma once

#include "support/output.h"

#include <string>
#include <string_view>
#include <vector>

namespace irscan {

struct JunitCase {
  enum class Outcome { passed, failed, skipped, error };

  std::string_view path; ///< its folder is the class name, and its file's name the case's
  std::string qualifier; ///< added to that name
  Outcome outcome = Outcome::passed;
  std::string type; ///< a rule id
  std::string message;
  std::string text;
};

void write_junit(std::string_view suite, const std::vector<JunitCase>& cases, double seconds,
                 Output& output);

} // namespace irscan
