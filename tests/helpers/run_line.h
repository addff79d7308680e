// Runs a test that irscan has written, with LLVM's own tools.
#pragma once

#include "helpers/sandbox.h"

#include <gtest/gtest.h>

namespace irscan::testing {

/// The test has one RUN line, whose only substitution is %s.
inline void expect_run_line_to_pass(const Sandbox& box, const std::string& test) {
  const RunResult result =
      box.shell("set -o pipefail; test=" + test +
                R"sh(; eval "$(sed -n 's/%s/$test/g; s/^; RUN: //p' $test)")sh");
  EXPECT_EQ(box.read(test).rfind("; RUN: ", 0), 0);
  EXPECT_EQ(result.exit_code, 0) << box.read(test) << result.err;
}

} // namespace irscan::testing
