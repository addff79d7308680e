// A pattern of `irscan match` is parsed, then encoded as it would be for a worker.
#include "tests/fuzz/fuzz.h"

#include "index/match/facts.h"
#include "index/match/pattern.h"
#include "index/query/query.h"

namespace irscan {

void fuzz(std::string_view input) {
  // Few intrinsics, or looking for the nearest to each garbled word would take all the time.
  static const std::string list = IntrinsicNames::make_list(
      {{"llvm.memcpy", true}, {"llvm.memcpy.inline", true}, {"llvm.smax", true}, {"llvm.trap"}});
  const LlvmKnowledge llvm{[] { return IntrinsicNames(list); },
                           [](std::string_view type) -> std::variant<TypePattern, std::string> {
                             if (type.empty())
                               return "expected type";
                             return TypePattern{std::string(type)};
                           }};
  try {
    const Pattern pattern = parse_pattern(input, llvm);
    const std::string encoded = encode(pattern);
    require(encode(decode<Pattern>(encoded)) == encoded, "a pattern survives encoding");
    touch(bytes_of(facts_needed(pattern).facts));
  } catch (const QueryError& error) {
    require(error.where.begin <= input.size(), "an error starts in the pattern");
    touch(error.with_caret(input));
  }
}

} // namespace irscan
