// The route that matches instruction patterns.
#include "tools/irscan/serve/api/result_page.h"

#include "scanner/match/match.h"
#include "scanner/match/patterns.h"
#include "support/characters.h"
#include "support/utf8.h"

namespace irscan {
namespace {

MatchOptions options_of(const Call& call, const PageRequest& request) {
  MatchOptions options{
      .ordered = call.address.flag("ordered"),
      .lines_per_file = request.lines_per_file,
      .before = request.context,
      .after = request.context,
      .find_places = true,
      .verify = {.allow_incomplete_ir = call.snapshot.options().verify.allow_incomplete_ir},
      .limits = call.snapshot.limits(),
      .scan = call.snapshot.scan(),
      .cancelled = [&call] { return call.deadline.has_passed(); }};
  if (const std::string_view where = call.address.text("where"); !where.empty())
    options.where = reading("where", [&] { return parse_query(where); });
  if (const std::string_view path = call.address.text("file"); !path.empty()) {
    const Atom in_path{Field::path, call.file(path).path, Atom::Form::quoted};
    options.where = Query::all({options.where.value_or(Query()), Query::group({in_path})});
  }
  // If LLVM hangs on a module, only that module's hits are lost, and not the whole reply.
  options.limits.timeout_seconds =
      std::min(options.limits.timeout_seconds, call.deadline.seconds() / 2);
  return options;
}

/// The parser says only where a fault begins. It is taken to reach to the end of that word.
Pattern compile_or_mark(std::string_view text, const Limits& limits) {
  try {
    return compile_pattern(text, limits);
  } catch (const QueryError& error) {
    static constexpr auto is_in_word = ascii::Set::alphanumeric_and("._");
    const size_t begin = error.where.begin;
    size_t end = std::max(ascii::run_end(text, begin, is_in_word), begin + 1);
    while (end < text.size() && !starts_character(text[end]))
      ++end;
    throw ParameterError({error.what(), {begin, end}}, "pattern");
  }
}

MatchTotals fill(ResultPage& page, const Pattern& pattern, const MatchOptions& options,
                 std::string_view only_path) {
  std::vector<FileHits> file; // its documents come one by one
  const auto end_file = [&] {
    if (!file.empty() && !page.is_complete())
      page.add_file(std::exchange(file, {}));
  };
  MatchTotals totals =
      match_pattern(pattern, options.scan->workspace, options, [&](FileHits&& hits) {
        if (!file.empty() && file.front().path != hits.path)
          end_file();
        if (only_path.empty() || hits.path == only_path) // `path:` lets longer paths through
          file.push_back(std::move(hits));
        return !page.is_complete();
      });
  end_file();
  return totals;
}

} // namespace

Reply match_route(const Call& call) {
  const std::string_view pattern = call.address.required("pattern");
  const PageRequest request = PageRequest::of(call.address);
  const MatchOptions options = options_of(call, request);
  ResultPage page(call, request);
  const std::string_view only_path = without_slashes(call.address.text("file"));
  MatchTotals totals;
  call.run_llvm([&] {
    Pattern compiled = compile_or_mark(pattern, options.limits);
    if (call.address.flag("poison_lanes"))
      allow_poison_lanes(compiled);
    totals = reading("where", [&] { return fill(page, compiled, options, only_path); });
  });
  call.deadline.check();
  for (const SkippedFile& file : totals.skipped)
    page.add_skipped(file);
  page.add_notices(totals.notices);
  return json_reply(
      [&](JsonWriter& json) { page.write(json.member("unparsed", totals.unparsed_modules)); });
}

} // namespace irscan
