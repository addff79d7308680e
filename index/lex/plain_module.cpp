#include "index/lex/plain_module.h"

#include "index/lex/ir_reader.h"
#include "index/lex/timestamps.h"
#include "support/text.h"

namespace irscan {

bool is_plain_module(std::string_view text, Language language) {
  if ((language != Language::ll && language != Language::bc) || contains_text(text, "RUN:") ||
      timestamp_size(text) > 0)
    return false;
  return find_ir_modules(text, language) == std::vector<Span>{{0, text.size()}} &&
         !IrLexer(text).has_long_string_or_block_comment();
}

size_t next_statement_line(std::string_view text, size_t offset) {
  size_t start = next_line_start(text, offset);
  while (start < text.size() && !is_sure_start(rest_of_line(text, start)))
    start = next_line_start(text, start);
  return start;
}

} // namespace irscan
