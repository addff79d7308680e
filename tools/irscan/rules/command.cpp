// irscan rules: which of LLVM's rules a tree triggers, and which of the verifier's checks it
// misses.
#include "tools/irscan/commands.h"

#include "scanner/rules/coverage.h"
#include "scanner/scan/version_advice.h"
#include "tools/irscan/common_flags.h"
#include "tools/irscan/progress.h"
#include "tools/irscan/reports/destination.h"
#include "tools/irscan/rules/report.h"
#include "tools/irscan/rules/write_tests.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

namespace irscan {

int rules_command(CommandLine& line) {
  ScanOptions options;
  std::string id;
  std::string source;
  bool uncovered = false;
  line.text("ID", id, "ID", "Show one rule: its message, what triggers it, and its check");
  line.list("PATH", options.workspace.paths, "PATH",
            "Folders or files; by default, every root of the index");
  line.path("--source", source, "Verifier.cpp",
            "The verifier's source, or a checkout; by default, the checkout around the tree");
  line.flag("--uncovered", uncovered, "List the checks that nothing triggers");
  TestWriter writer(line);
  ReportFlags report(line, {"text", "json"});
  add_selection_flags(line, options.workspace.selection);
  add_limit_flags(line, options.limits);
  CommonFlags common(line, options.workspace);
  line.footer("Examples:\n"
              "  irscan rules\n"
              "  irscan rules verifier/instruction-does-not-dominate-all-uses\n"
              "  irscan rules --uncovered --source llvm/lib/IR/Verifier.cpp\n"
              "  irscan rules --uncovered --write-tests new-tests --seconds 300");
  line.parse();
  const bool writes_tests = writer.is_wanted(line);
  uncovered |= writes_tests;
  common.apply();
  if (id == standard_input_path || access(id.c_str(), F_OK) == 0) // a path, with no id before it
    options.workspace.paths.push_back(std::exchange(id, {}));
  if (uncovered && !id.empty())
    throw Error(fmt::format("--uncovered takes no rule id, and there is no path '{}'", id));

  const ScanResult scan = scan_with_progress(options);
  if (scan.workspace.roots.empty() && source.empty())
    throw Error("there is no index here: run 'irscan PATH' first, or name a PATH");
  if (scan.workspace.roots.empty())
    notice("there is no index here and no PATH, so nothing covers any check");
  const bool is_complete = !report_unreadable(scan.skipped);
  Catalogue catalogue = catalogue_of(scan, source, options.limits);
  if (uncovered && catalogue.sites.empty())
    throw Error("--uncovered needs the verifier's source: give --source llvm/lib/IR/Verifier.cpp");

  protect_inputs(report.output_path, scan.workspace);
  protect_file(report.output_path, catalogue.source_path, "the verifier's source");
  Output output(report.output_path, is_complete ? 0 : 2);
  const Palette palette = common.palette(output);
  if (writes_tests)
    writer.run(scan, options, catalogue);
  if (!id.empty()) {
    const CatalogueRule rule = rule_named(catalogue, id);
    if (report.format == "json")
      write_rules_json(output, catalogue, {&rule, 1}, true);
    else
      print_rule(output, catalogue, rule, palette);
  } else if (report.format == "json") {
    write_rules_json(output, catalogue, uncovered ? catalogue.uncovered_rules() : catalogue.rules,
                     false, [&](JsonWriter& json) {
                       if (writes_tests)
                         writer.write_json(json, catalogue);
                     });
  } else {
    (uncovered ? print_uncovered : print_rules)(output, catalogue, palette);
    if (writes_tests)
      writer.print(output, catalogue, palette);
  }
  output.flush();

  if (catalogue.sites.empty() && report.format == "text")
    notice("give --source llvm/lib/IR/Verifier.cpp to see the rules' checks and their coverage");
  for (const std::string& warning : checkout_warnings(scan.workspace.roots))
    notice(warning);
  return is_complete ? 0 : 2;
}

} // namespace irscan
