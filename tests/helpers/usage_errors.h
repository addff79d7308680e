// Checks that bad command lines are refused with a message that names the fault.
#pragma once

#include "helpers/sandbox.h"

#include <gmock/gmock.h>

namespace irscan::testing {

/// Each case is irscan's arguments, and a part of the message that they must get.
inline void expect_usage_errors(const Sandbox& box,
                                const std::vector<std::pair<Words, std::string>>& cases) {
  for (const auto& [arguments, message] : cases) {
    const RunResult result = box.irscan(arguments);
    EXPECT_EQ(result.exit_code, 2) << message;
    EXPECT_THAT(result.err, ::testing::HasSubstr(message));
  }
}

} // namespace irscan::testing
