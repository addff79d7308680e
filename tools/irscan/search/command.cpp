// irscan search: finds the lines that match a query.
#include "scanner/inputs/find_modules.h"
#include "tools/irscan/commands.h"
#include "tools/irscan/common_flags.h"
#include "tools/irscan/printers/printer.h"
#include "tools/irscan/searching.h"

#include <unistd.h>

namespace irscan {
namespace {

std::string describe_queries() {
  std::string help = R"(Queries:
  word  llvm.masked.load  "call token"  pre*ed  /regex/
)";
  for (const FieldName& field : field_names())
    help += fmt::format("  {:<12}{}\n", std::string(field.name) + ':', field.summary);
  return help + R"(Atoms side by side must hold on one line, and -atom must not.
NOT, AND, OR and parentheses combine such groups over a file.

Examples:
  irscan search intrinsic:masked.load
  irscan search 'op:shufflevector operand1:poison path:X86'
  irscan search 'op:G_ADD type:s32 lang:mir'
  irscan search 'op:zext in:check AND NOT op:zext' -l)";
}

/// In `irscan search call token`, "token" is taken for a PATH, but was probably meant as part of
/// the query.
bool looks_like_atom(const std::string& argument) {
  return !is_named_as_module(argument) && argument.find('/') == std::string::npos &&
         access(argument.c_str(), F_OK) != 0;
}

} // namespace

int search_command(CommandLine& line) {
  std::string text;
  WorkspaceOptions where;
  SearchOptions options;
  bool explain = false;
  line.text("QUERY", text, "", "What to search for, as one argument");
  line.list("PATH", where.paths, "", "Where to search; by default every root of the index");
  const PrintFlags print(line);
  line.flag("--cached", options.cached, "Do not look for files that changed since the last scan");
  line.flag("--explain", explain, "Print how the query is understood and narrowed, and stop");
  add_selection_flags(line, where.selection);
  const CommonFlags common(line, where);
  add_limit_flags(line, options.limits);
  line.footer(describe_queries());
  line.parse();
  if (!line.given("QUERY"))
    throw Error("search needs a QUERY; 'irscan search --help' shows some");
  common.apply();

  const Query query = read_query(text);
  Workspace workspace = open_for_search(where);
  Output output;
  const auto printer =
      make_printer(print, {output, common.palette(output), text, names_one_file(where.paths)});
  options.lines_per_file = print.lines_per_file();
  options.files_only = print.files_only;
  options.find_spans = printer->shows_spans();
  options.find_places = printer->shows_places();
  options.before = print.before();
  options.after = print.after();

  const Search search =
      with_caret(text, [&] { return Search(query, std::move(workspace), options); });
  for (const std::string& message : search.notices())
    notice(message);
  if (explain) {
    output.write(search.explain());
    output.flush();
    return 0;
  }
  const SearchTotals totals = search.run([&](FileHits&& hits) {
    printer->print(hits);
    return true;
  });
  printer->finish();
  output.flush();

  if (report_unsearched(totals.skipped)) {
    if (!where.paths.empty() && looks_like_atom(where.paths.front()))
      notice(fmt::format("if '{}' is part of the query, put the whole query in quotes",
                         where.paths.front()));
    return 2;
  }
  return totals.files > 0 ? 0 : 1;
}

} // namespace irscan
