#include "tools/irscan/rules/report.h"

#include "tools/irscan/reports/json.h"
#include "tools/irscan/reports/text.h"

#include <llvm/ADT/StringExtras.h>

namespace irscan {
namespace {

/// "a, b, c and 4 more".
std::string first_few(const std::vector<std::string>& items) {
  constexpr size_t most = 3;
  if (items.size() <= most + 1)
    return llvm::join(items, ", ");
  return fmt::format("{} and {} more", llvm::join(items.begin(), items.begin() + most, ", "),
                     items.size() - most);
}

/// "Verifier.cpp:10: in Verifier::f, case llvm.x".
std::string site_heading(const CheckSite& site, const Palette& palette) {
  std::string text = fmt::format("{}{}:{}{}: {}", palette.path, printable(site.file), site.line,
                                 palette.reset, printable(site.function));
  if (!site.cases.empty())
    text += fmt::format(" [{}]", printable(first_few(site.cases)));
  return text;
}

std::string shared_note(const CatalogueSite& site, const Palette& palette) {
  if (site.same_message_lines.empty())
    return {};
  std::vector<std::string> lines;
  lines.reserve(site.same_message_lines.size());
  for (const uint32_t line : site.same_message_lines)
    lines.push_back(std::to_string(line));
  return fmt::format(" {}(message shared with line{} {}){}", palette.faint,
                     lines.size() == 1 ? "" : "s", first_few(lines), palette.reset);
}

void print_counts(Output& output, std::string_view name, const SiteCounts& counts) {
  constexpr int width = 20;
  const uint32_t certain = counts.covered - counts.ambiguous;
  output.print("{:<20} {:>6} {:>8} {:>10} {:>4.0f}%  {}{}\n", name, counts.total, counts.covered,
               counts.ambiguous, 100.0 * counts.covered / counts.total,
               bar(certain, counts.total, width), bar(counts.ambiguous, counts.total, width, "░"));
}

std::string list_sources(const Catalogue& catalogue) {
  std::vector<std::string> files;
  for (const CatalogueSite& site : catalogue.sites)
    if (files.empty() || files.back() != site.file)
      files.push_back(site.file);
  return llvm::join(files, ", ");
}

void print_coverage(Output& output, const Catalogue& catalogue, const Palette& palette) {
  output.print("\n{}Coverage of {}{}\n", palette.bold, printable(list_sources(catalogue)),
               palette.reset);
  output.print("{}{:<20} {:>6} {:>8} {:>10}{}\n", palette.faint, "family", "checks", "covered",
               "ambiguous", palette.reset);
  for (const FamilyCoverage& family : catalogue.families)
    print_counts(output, name_of(family.family), family);
  print_counts(output, "all", catalogue.counts);
  if (catalogue.counts.ambiguous > 0)
    output.write("Ambiguous checks count as covered: their message was printed, but other checks "
                 "share it.\n");
  output.print("{} of {} are tied to a check.\n", with_commas(catalogue.tied_diagnostics),
               counted(catalogue.verifier_diagnostics, "verifier diagnostic"));
}

void print_trigger(Output& output, const Trigger& trigger, const Palette& palette) {
  const Diagnostic& diagnostic = trigger.diagnostic;
  std::string place = printable(trigger.path);
  if (diagnostic.line != 0)
    place += fmt::format(":{}", diagnostic.line);
  output.print("{}{}{}:", palette.path, place, palette.reset);
  for (const std::string& detail : {trigger.part, trigger.variant})
    if (!detail.empty())
      output.print(" [{}]", printable(detail));
  const llvm::StringRef line = llvm::StringRef(diagnostic.source_line).trim();
  output.print(" {}\n", printable(line.empty() ? diagnostic.message : line.str()));
}

void write_trigger(JsonWriter& json, const Trigger& trigger) {
  json.member("path", trigger.path);
  json.member_or_null("part", trigger.part).member_or_null("variant", trigger.variant);
  json.member_or_null("line", trigger.diagnostic.line);
  json.member_or_null("column", trigger.diagnostic.column);
  json.member("message", trigger.diagnostic.message);
}

void write_counts(JsonWriter& json, const SiteCounts& counts) {
  json.member("total", counts.total).member("covered", counts.covered);
  json.member("ambiguous", counts.ambiguous);
}

void write_coverage(JsonWriter& json, const Catalogue& catalogue) {
  json.member_or_null("source", catalogue.source_path);
  json.key("sites").object([&] { write_counts(json, catalogue.counts); });
  json.objects("families", catalogue.families, [&](const FamilyCoverage& family) {
    write_counts(json.member("name", name_of(family.family)), family);
  });
  json.key("verifier_diagnostics").object([&] {
    json.member("total", catalogue.verifier_diagnostics).member("tied", catalogue.tied_diagnostics);
  });
}

} // namespace

void write_site(JsonWriter& json, const CatalogueSite& site) {
  constexpr std::string_view coverage_names[] = {"uncovered", "ambiguous", "covered"};
  json.member("file", site.file).member("line", site.line).member("function", site.function);
  json.member("family", name_of(site.family));
  json.values("cases", site.cases);
  json.member("coverage", coverage_names[size_t(site.coverage)]);
  json.values("same_message_lines", site.same_message_lines);
}

void print_rules(Output& output, const Catalogue& catalogue, const Palette& palette) {
  uint64_t hits = 0;
  if (!catalogue.rules.empty())
    output.print("{}{:>7} {:>6}  {}{}\n", palette.faint, "hits", "files", "rule", palette.reset);
  for (const CatalogueRule& rule : catalogue.rules) {
    output.print("{:>7} {:>6}  {}\n", with_commas(rule.triggers.size()), with_commas(rule.files),
                 rule.id);
    hits += rule.triggers.size();
  }
  output.print("{} triggered, by {}.\n", counted(catalogue.rules.size(), "rule"),
               counted(hits, "diagnostic"));
  if (!catalogue.sites.empty())
    print_coverage(output, catalogue, palette);
}

void print_rule(Output& output, const Catalogue& catalogue, const CatalogueRule& rule,
                const Palette& palette) {
  output.print("{}{}{}\n{}\n\n", palette.bold, rule.id, palette.reset, printable(rule.message));
  if (rule.triggers.empty())
    output.write("Nothing triggers it.\n");
  else
    output.print("{} in {}:\n", counted(rule.triggers.size(), "hit"), counted(rule.files, "file"));
  for (const Trigger& trigger : rule.triggers)
    print_trigger(output, trigger, palette);

  for (const uint32_t number : rule.sites) {
    const CatalogueSite& site = catalogue.sites[number];
    output.print("\n{}{}\n", site_heading(site, palette), shared_note(site, palette));
    uint32_t line = site.line;
    for (const llvm::StringRef code : llvm::split(site.code, '\n'))
      output.print("{}{:>6}{} {}\n", palette.line_number, line++, palette.reset, printable(code));
  }
  if (rule.sites.empty() && !catalogue.sites.empty())
    output.print("\nNo check in {} prints it.\n", printable(list_sources(catalogue)));
}

void print_uncovered(Output& output, const Catalogue& catalogue, const Palette& palette) {
  for (const CatalogueSite& site : catalogue.sites)
    if (site.coverage == Coverage::uncovered)
      output.print("{}: {}{}\n", site_heading(site, palette), printable(site.message),
                   shared_note(site, palette));
  print_coverage(output, catalogue, palette);
}

void write_rules_json(Output& output, const Catalogue& catalogue,
                      std::span<const CatalogueRule> rules, bool with_triggers,
                      const std::function<void(JsonWriter&)>& write_more) {
  write_report_object(output, JsonLayout::indented(2), [&](JsonWriter& json) {
    json.objects("rules", rules, [&](const CatalogueRule& rule) {
      json.member("id", rule.id).member("message", rule.message);
      json.member("hits", rule.triggers.size()).member("files", rule.files);
      json.objects("sites", rule.sites,
                   [&](uint32_t site) { write_site(json, catalogue.sites[site]); });
      if (with_triggers)
        json.objects("triggers", rule.triggers,
                     [&](const Trigger& trigger) { write_trigger(json, trigger); });
    });
    write_coverage(json, catalogue);
    if (write_more)
      write_more(json);
  });
}

} // namespace irscan
