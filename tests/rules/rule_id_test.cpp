#include "rules/verifier/rule_id.h"

#include <gtest/gtest.h>

namespace irscan {
namespace {

TEST(RuleId, LeavesOutWhatVariesInTheParsersMessages) {
  const std::pair<const char*, const char*> cases[] = {
      {"use of undefined value '%x'", "use-of-undefined-value"},
      {"use of undefined value '@it's here'", "use-of-undefined-value"},
      {"'%0' defined with type 'ptr' but expected '{ i32, i1 }'", "defined-with-type-but-expected"},
      {"value doesn't match function result type 'i32'", "value-doesnt-match-function-result-type"},
      {"value for 'line' too large, limit is 4294967295", "value-for-too-large-limit-is"},
      {"invalid array element type: <2 x i8>", "invalid-array-element-type"},
      {"array element #3 is not of type 'i8", "array-element-is-not-of-type"},
      {"unknown allockind fjord", "unknown-allockind"},
      {"Invalid record (Producer: 'LLVM9.0' Reader: 'LLVM 22.1.8')", "invalid-record"},
      {"address space must be a 24-bit integer", "address-space-must-be-a-24-bit-integer"},
      {"expected '(' here", "expected-left-paren-here"},
      {"expected 'global' or 'constant'", "expected-global-or-constant"},
      {"", "error"}};
  for (const auto& [message, words] : cases)
    EXPECT_EQ(rule_id(Stage::parser, message), std::string("parser/") + words);
}

TEST(RuleId, KeepsTheVerifiersFixedWords) {
  const std::pair<const char*, const char*> cases[] = {
      {"Instruction does not dominate all uses!", "instruction-does-not-dominate-all-uses"},
      {"Attribute 'byval' does not support unsized types!",
       "attribute-byval-does-not-support-unsized-types"},
      {"Attribute 'align 4' applied to incompatible type!",
       "attribute-applied-to-incompatible-type"},
      {"invalid value for 'frame-pointer' attribute: some", "invalid-value-for-attribute"},
      {"immarg value -1 out of range [0, 2)", "immarg-value-out-of-range"},
      {"Global @g has illegal target extension type", "global-has-illegal-target-extension-type"}};
  for (const auto& [message, words] : cases)
    EXPECT_EQ(rule_id(Stage::verifier, message), std::string("verifier/") + words);
}

} // namespace
} // namespace irscan
