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
    require(error.where.begin <= error.where.end && error.where.end <= input.size(),
            "an error lies in the pattern");
    touch(error.with_caret(input));
  }
}

} // namespace irscan
