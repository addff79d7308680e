// The route that matches instruction patterns.
#include "tools/irscan/serve/api/result_page.h"

#include "scanner/match/match.h"
#include "scanner/match/patterns.h"

namespace irscan {
namespace {

MatchOptions options_of(const Call& call, const PageRequest& request) {
  MatchOptions options{.ordered = call.address.flag("ordered"),
                       .lines_per_file = request.lines_per_file,
                       .before = request.context,
                       .after = request.context,
                       .limits = call.snapshot.limits(),
                       .scan = call.snapshot.scan(),
                       .cancelled = [&call] { return call.deadline.has_passed(); }};
  if (const std::string_view where = call.address.text("where"); !where.empty())
    options.where = parse_query(where);
  if (const std::string_view path = call.address.text("file"); !path.empty()) {
    const Atom in_path{Field::path, call.file(path).path, Atom::Form::quoted};
    options.where = Query::all({options.where.value_or(Query()), Query::group({in_path})});
  }
  // If LLVM hangs on a module, only that module's hits are lost, and not the whole reply.
  options.limits.timeout_seconds =
      std::min(options.limits.timeout_seconds, call.deadline.seconds() / 2);
  return options;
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
  call.run_llvm(
      [&] { totals = fill(page, compile_pattern(pattern, options.limits), options, only_path); });
  call.deadline.check();
  for (const SkippedFile& file : totals.skipped)
    page.add_skipped(file);
  return json_reply(
      [&](JsonWriter& json) { page.write(json.member("unparsed", totals.unparsed_modules)); });
}

} // namespace irscan
