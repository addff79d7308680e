// Reducing under other limits than those that the failure was found with.
#include "helpers/sandbox.h"
#include "scanner/reduce/reduce_failure.h"

#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using namespace reduce;

TEST(ReduceFailure, AHangIsTheSameFailureUnderAnyTimeLimit) {
  SKIP_WITHOUT_A_HANG();
  const Sandbox sandbox;
  sandbox.copy_case("hang-scope-cycle.ll");
  const std::string text = sandbox.read("hang-scope-cycle.ll") + "declare void @unrelated()\n";
  Trial patient, quick;
  patient.limits.timeout_seconds = 0.5;
  quick.limits.timeout_seconds = 0.2;
  const Failure failure = failure_of(text, patient);
  ASSERT_EQ(failure.verdict, Verdict::timeout);

  const std::optional<Reduced> reduced =
      reduce_failure({text, failure, failure.errors.front()}, quick, {});
  const Reduced result =
      (reduced ? confirmed(*reduced, patient) : std::nullopt).value_or(Reduced());
  EXPECT_THAT(result.error.message, ::testing::HasSubstr("in 0.5 s"));
  EXPECT_THAT(result.text, ::testing::Not(::testing::HasSubstr("@unrelated")));
}

} // namespace
} // namespace irscan::testing
