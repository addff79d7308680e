// A pattern of `irscan match` is parsed, then encoded as it would be for a worker.
#include "tests/fuzz/fuzz.h"

#include "index/query/query.h"
#include "scanner/match/pattern.h"

namespace irscan {

void fuzz(std::string_view input) {
  try {
    const std::string encoded = encode(parse_pattern(input));
    require(encode(decode<Pattern>(encoded)) == encoded, "a pattern survives encoding");
  } catch (const QueryError& error) {
    require(error.where.begin <= input.size(), "an error starts in the pattern");
    touch(error.with_caret(input));
  }
}

} // namespace irscan

/// The linker puts these in place of `operator_names` and `nearest_intrinsic`: looking through all
/// of LLVM's intrinsics for the nearest to each garbled word would take nearly all of the fuzzer's
/// time.
std::vector<std::string_view> few_operator_names() asm("__wrap__ZN6irscan14operator_namesEv");
std::vector<std::string_view> few_operator_names() { return {"add", "select", "memcpy"}; }
std::string_view any_intrinsic(std::string_view typed) asm(
    "__wrap__ZN6irscan17nearest_intrinsicESt17basic_string_viewIcSt11char_traitsIcEE");
std::string_view any_intrinsic(std::string_view typed) {
  return typed.size() % 2 == 0 ? "memcpy" : "";
}
