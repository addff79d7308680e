// The first line is a query, which is parsed, compiled and run over the lines after it.
#include "tests/fuzz/fuzz.h"

#include "index/query/document_search.h"
#include "index/query/narrow.h"

namespace irscan {
namespace {

bool finds(const CompiledQuery& query, std::string_view text, Language language, bool files_only) {
  DocumentSearch search(query, std::vector(query.groups().size(), Truth::maybe),
                        {.files_only = files_only});
  search.set_document(text, language);
  search.read({text});
  return search.finish().has_value();
}

} // namespace

void fuzz(std::string_view input) {
  const std::string_view text = input.substr(0, input.find('\n'));
  const std::string_view document = input.substr(next_line_start(input, 0));
  try {
    const CompiledQuery query(parse_query(text), IntrinsicNames("llvm.memcpy*\nllvm.trap\n"));
    touch(to_string(query.query()));
    for (const Group& group : query.groups())
      touch(describe_terms(group.requirements));
    for (const Language language : {Language::ll, Language::c})
      require(finds(query, document, language, true) == finds(query, document, language, false),
              "listing files and printing lines agree on whether a file matches");
  } catch (const QueryError& error) {
    require(error.where.begin <= text.size(), "an error starts in the query");
    touch(error.with_caret(text));
  }
}

} // namespace irscan
