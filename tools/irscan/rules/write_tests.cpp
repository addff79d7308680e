#include "tools/irscan/rules/write_tests.h"

#include "rules/verifier/rule_id.h"
#include "support/descriptor.h"
#include "support/paths.h"
#include "support/replace_file.h"
#include "tools/irscan/progress.h"
#include "tools/irscan/rules/report.h"

#include <filesystem>

namespace irscan {

constexpr double default_seconds = 60;

TestWriter::TestWriter(CommandLine& line) {
  line.path("--write-tests", folder_, "DIR",
            "Find modules that trigger the uncovered checks, and write them there as lit tests");
  line.seconds("--seconds", seconds_, "Stop writing tests after this long (default: 60)");
  line.number("--tries", most_tries_, 1, UINT32_MAX,
              "Stop after about N mutants, however long it takes");
  line.number("--seed", seed_, 0, UINT32_MAX, "Make other mutants (default: 1)");
}

bool TestWriter::is_wanted(const CommandLine& line) const {
  for (const char* flag : {"--seconds", "--tries", "--seed"})
    if (line.given(flag) && folder_.empty())
      throw Error(fmt::format("{} goes with --write-tests", flag));
  if (line.given("--in-process") && !folder_.empty())
    throw Error("--in-process does not go with --write-tests, whose mutants can crash LLVM");
  return !folder_.empty();
}

/// It takes the first name that is free or has this very text, so that no file is overwritten.
TestWriter::Written TestWriter::write(mutate::FoundTest test, const std::string& folder,
                                      std::string_view suffix) const {
  constexpr size_t longest_name = 70;
  std::string name =
      test.subject.empty() ? test.error.rule : rule_id(Stage::verifier, test.subject);
  name.erase(0, name.find('/') + 1);
  if (name.size() > longest_name)
    name.resize(std::min(name.rfind('-', longest_name), longest_name));
  std::error_code failure;
  std::filesystem::create_directories(folder, failure);
  for (size_t number = 1;; ++number) {
    const std::string path = join_path(
        folder, fmt::format("{}{}{}", name, number > 1 ? fmt::format("-{}", number) : "", suffix));
    const bool is_free = !std::filesystem::exists(std::filesystem::symlink_status(path, failure));
    if (is_free && !replace_file(path, test.text))
      throw Error(fmt::format("cannot write {}: {}", path, last_error()));
    if (is_free || FileContents(path).bytes() == test.text)
      return {std::move(test), path};
  }
}

void TestWriter::run(const ScanResult& scan, const ScanOptions& options, Catalogue& catalogue) {
  if (std::error_code failure; std::filesystem::create_directories(folder_, failure), failure)
    throw Error(fmt::format("cannot make the folder {}: {}", folder_, failure.message()));
  const double seconds = seconds_ > 0 || most_tries_ > 0 ? seconds_ : default_seconds;
  ProgressBar bar("Writing tests");
  const auto goes_on = [&](uint64_t tries) {
    const double done = std::max(seconds > 0 ? since_start_.seconds() / seconds : 0,
                                 most_tries_ > 0 ? double(tries) / most_tries_ : 0);
    bar.update(uint64_t(done * 1000), 1000);
    return done < 1;
  };
  // lit must not take the crashes for tests, so they have a suffix of their own.
  tries_ = mutate::run_campaign(
      scan, options, catalogue,
      {seed_, goes_on, [&](auto test) { tests_.push_back(write(std::move(test), folder_, ".ll")); },
       [&](auto crash) {
         crashes_.push_back(write(std::move(crash), join_path(folder_, "crashes"), ".crash"));
       }});
  std::ranges::sort(tests_, {}, &Written::sites);

  before_ = catalogue.counts;
  std::vector<Trigger> triggers;
  for (CatalogueRule& rule : catalogue.rules)
    std::ranges::move(rule.triggers, std::back_inserter(triggers));
  for (const Written& test : tests_)
    triggers.push_back({.path = test.path, .diagnostic = test.error});
  const std::string source_path = catalogue.source_path;
  catalogue = make_catalogue(std::move(triggers), {catalogue.sites.begin(), catalogue.sites.end()});
  catalogue.source_path = source_path;
}

void TestWriter::print(Output& output, const Catalogue& catalogue, const Palette& palette) const {
  const auto print_heading = [&](std::string_view title, size_t count, std::string_view noun) {
    if (count > 0)
      output.print("\n{}== {}: {}{}\n", palette.bold, title, counted(count, noun), palette.reset);
  };
  print_heading("Written", tests_.size(), "test");
  for (const Written& test : tests_)
    output.print("{}{}{}: {} {}{}\n", palette.path, printable(test.path), palette.reset,
                 test.sites.size() > 1 ? "perhaps line" : "line",
                 catalogue.sites[test.sites[0]].line, printable(": " + test.error.message));
  print_heading("LLVM crashes on these, which are no tests", crashes_.size(), "module");
  for (const Written& crash : crashes_)
    output.print("{}{}{}: {}\n", palette.path, printable(crash.path), palette.reset,
                 printable(crash.error.message));
  const SiteCounts& now = catalogue.counts;
  output.print(
      "\nFound {} after {} tries with seed {}, in {:.0f} s: {} newly covered for certain, {} not "
      "reached.\n",
      counted(tests_.size(), "test"), with_commas(tries_), seed_, since_start_.seconds(),
      counted(now.covered - now.ambiguous - (before_.covered - before_.ambiguous), "check"),
      with_commas(now.total - now.covered));
}

void TestWriter::write_json(JsonWriter& json, const Catalogue& catalogue) const {
  const auto write_file = [&](const Written& file) {
    json.member("path", file.path)
        .member("rule", file.error.rule)
        .member("message", file.error.message);
  };
  json.member("seed", seed_).member("tries", tries_);
  json.objects("tests", tests_, [&](const Written& test) {
    write_file(test);
    json.objects("sites", test.sites,
                 [&](uint32_t site) { write_site(json, catalogue.sites[site]); });
  });
  json.objects("crashes", crashes_, write_file);
}

} // namespace irscan
