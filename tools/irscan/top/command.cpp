// irscan top: counts intrinsics, opcodes, types, passes or triples.
#include "scanner/search/top.h"
#include "tools/irscan/commands.h"
#include "tools/irscan/common_flags.h"
#include "tools/irscan/printers/counts.h"
#include "tools/irscan/searching.h"

#include <algorithm>
#include <unistd.h>

namespace irscan {
namespace {

constexpr const char* examples = R"(Examples:
  irscan top intrinsic
  irscan top op path:CodeGen/X86
  irscan top type 'intrinsic:masked.load'
  irscan top op lang:mir
  irscan top intrinsic --unused)";

} // namespace

int top_command(CommandLine& line) {
  std::string subject_name;
  std::string text;
  std::string report = "text";
  bool unused = false;
  WorkspaceOptions where;
  SearchOptions options;
  line.choice("SUBJECT", subject_name, {top_subject_names.begin(), top_subject_names.end()},
              "What to count");
  line.text("QUERY", text, "", "Count only in the files that match; '' means all");
  line.list("PATH", where.paths, "", "Where to count; by default every root of the index");
  line.flag("--unused", unused, "List the intrinsics or opcodes that no file uses");
  line.choice("--report", report, {"text", "json"}, "How to print the counts (default: text)");
  line.flag("--cached", options.cached, "Do not look for files that changed since the last scan");
  add_selection_flags(line, where.selection);
  const CommonFlags common(line, where);
  add_limit_flags(line, options.limits);
  line.footer(examples);
  line.parse();
  if (subject_name.empty())
    throw Error("top needs something to count: intrinsic, op, type, pass or triple");
  const auto subject =
      TopSubject(std::ranges::find(top_subject_names, subject_name) - top_subject_names.begin());
  if (unused && subject != TopSubject::intrinsic && subject != TopSubject::op)
    throw Error("--unused goes with 'intrinsic' and 'op', of which LLVM has a list");
  common.apply();

  const Query query = text.empty() ? Query() : read_query(text);
  if (where.paths.empty() && access(text.c_str(), F_OK) == 0)
    notice(fmt::format(
        "'{0}' is taken as a query; to count in that path, write: irscan top {1} '' {0}", text,
        subject_name));
  const TopResult result =
      with_caret(text, [&] { return count_top(subject, query, open_for_search(where), options); });
  for (const std::string& message : result.notices)
    notice(message);
  const std::vector<Count> counts = unused ? find_unused(subject, result.counts) : result.counts;
  Output output;
  if (report == "json")
    write_counts_as_json(output, counts);
  else if (!unused)
    write_counts(output, counts, subject_name, common.palette(output));
  else
    for (const Count& count : counts)
      output.print("{}\n", count.name);
  output.flush();
  if (report_unsearched(result.totals.skipped))
    return 2;
  return counts.empty() ? 1 : 0;
}

} // namespace irscan
