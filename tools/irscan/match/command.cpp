// `irscan match`: finds instructions by their operands.
#include "scanner/match/match.h"

#include "scanner/match/count_by.h"
#include "scanner/match/patterns.h"
#include "support/file_contents.h"
#include "tools/irscan/commands.h"
#include "tools/irscan/common_flags.h"
#include "tools/irscan/printers/counts.h"
#include "tools/irscan/printers/printer.h"
#include "tools/irscan/searching.h"

#include <algorithm>

namespace irscan {
namespace {

constexpr const char* pattern_help =
    R"(An operator is an opcode with its predicate and flags, an intrinsic or a called @function.
An operand is a pattern, _, a %name that is the same value wherever it recurs, a literal, const,
arg, poison, undef, null, or ... for the rest. a|b gives alternatives, ': TYPE' a type, and
'%name = PATTERN' a name. There are also oneuse(P), !P and !nsw; the constants pow2, negpow2, mask,
signmask and 0..7; the operators binop, cast, cmp and minmax; and * in a type.

Examples:
  irscan match 'zext(icmp(_, _))'
  irscan match 'select(icmp eq(%x, 0), _, %x)'
  irscan match 'add nsw(shl(%x, const), %x) : <4 x i32>'
  irscan match 'llvm.memcpy(_, _, const, true)' --where path:InstCombine
  irscan match 'shufflevector(_, poison, ...)'
  irscan match 'and(oneuse(binop !nsw), mask) : <* x i*>'
  irscan match 'shl(lshr(_, %c1), %c2)' --count-by %c1,%c2
  irscan match --like src.ll)";

std::string read_pattern_like(const std::string& path, const Limits& limits) {
  const FileContents file = path == standard_input_path
                                ? FileContents::standard_input(limits.max_size)
                                : FileContents(path, FileContents::Access::sparse);
  if (file.stamp().size > limits.max_size)
    throw Error(fmt::format("{}: larger than the limit of {} bytes", path, limits.max_size));
  if (!file)
    throw Error(fmt::format("{}: {}", path, file.error()));
  return pattern_like(path, file.bytes(), limits);
}

void check_flags_for_counts(const PrintFlags& print) {
  if (print.lines_per_file() != UINT64_MAX || print.before() > 0 || print.after() > 0 ||
      (!print.format.empty() && print.format != "json"))
    throw Error("--count-by prints a table, so of the flags for hits it takes only --format=json");
}

void report(const MatchTotals& totals) {
  for (const std::string& message : totals.notices)
    notice(message);
  if (totals.unparsed_modules > 0)
    notice(fmt::format("{} could not be parsed and {} not searched; 'irscan scan{}' says why",
                       counted(totals.unparsed_modules, "module"),
                       totals.unparsed_modules == 1 ? "was" : "were", first_llvm().flag()));
}

} // namespace

int match_command(CommandLine& line) {
  std::string text;
  std::string like;
  std::string where;
  std::string count_by;
  bool poison_lanes = false;
  WorkspaceOptions roots;
  MatchOptions options;
  line.text("PATTERN", text, "", "The instructions to find, as one argument");
  line.list("PATH", roots.paths, "", "Where to search; by default every root of the index");
  line.text("--like", like, "FILE.ll", "Derive the pattern from what @src returns in this file");
  line.text("--where", where, "QUERY", "Search only the files that this query matches");
  line.flag("--ordered", options.ordered, "Do not try operands the other way round");
  line.flag("--poison-lanes", poison_lanes, "Let a literal match a splat that has poison lanes");
  line.flag("--allow-incomplete-ir", options.verify.allow_incomplete_ir,
            "Accept functions without their declarations and metadata, as JITs print them");
  line.text("--count-by", count_by, "KEYS",
            "Count the hits by %names of the pattern, type, function, dump or file");
  const PrintFlags print(line);
  line.flag("--explain", options.plan_only, "Print how many files would be parsed, and stop");
  add_selection_flags(line, roots.selection);
  const CommonFlags common(line, roots);
  add_limit_flags(line, options.limits);
  line.footer(pattern_help);
  line.parse();
  common.apply();
  check_incomplete_ir(options.verify);

  if (line.given("--like")) {
    if (line.given("PATTERN"))
      roots.paths.insert(roots.paths.begin(), text);
    text = read_pattern_like(like, options.limits);
    notice("pattern: " + text);
  } else if (!line.given("PATTERN")) {
    throw Error("match needs a PATTERN or --like FILE.ll; 'irscan match --help' shows some");
  }
  Pattern pattern = with_caret(text, [&] { return compile_pattern(text, options.limits); });
  if (poison_lanes)
    allow_poison_lanes(pattern);
  std::optional<HitCounter> counter;
  if (line.given("--count-by")) {
    check_flags_for_counts(print);
    pattern.binds_type = counter.emplace(count_by, pattern).needs_types();
  }
  if (line.given("--where"))
    options.where = read_query(where);
  if (std::ranges::count(roots.paths, standard_input_path) > 0 &&
      (options.where || like == standard_input_path))
    throw Error("standard input can be read only once, and --where or --like would read it too");

  Workspace workspace = open_for_search(roots);
  Output output;
  const auto printer =
      make_printer(print, {output, common.palette(output), text, names_one_file(roots.paths)});
  options.lines_per_file = print.lines_per_file();
  options.find_places = counter ? counter->needs_places() : printer->shows_places();
  options.before = print.before();
  options.after = print.after();
  const MatchTotals totals = with_caret(where, [&] {
    return match_pattern(pattern, std::move(workspace), options, [&](FileHits&& hits) {
      counter ? counter->add(hits) : printer->print(hits);
      return true;
    });
  });
  if (options.plan_only)
    output.print("{} of {} would be parsed{}\n",
                 with_commas(totals.candidates - totals.with_tables),
                 counted(totals.files_in_all, "file"),
                 totals.with_tables == 0 ? ""
                                         : fmt::format(", and {} matched in the index",
                                                       with_commas(totals.with_tables)));
  else if (counter && print.format == "json")
    write_counts_as_json(output, counter->counts());
  else if (counter)
    write_counts(output, counter->counts(), count_by, common.palette(output));
  else
    printer->finish();
  output.flush();

  report(totals);
  if (report_unsearched(totals.skipped))
    return 2;
  return totals.files > 0 || options.plan_only ? 0 : 1;
}

} // namespace irscan
