#include "tools/irscan/bench/report.h"

#include "support/utf8.h"
#include "tools/irscan/reports/json.h"
#include "tools/irscan/reports/text.h"

#include <utility>

namespace irscan {
namespace {

constexpr int bar_width = 24;
/// Below this, a family's share is more chance than measurement.
constexpr uint64_t least_telling_samples = 100;

std::string duration(double nanoseconds) {
  if (nanoseconds >= 1e9)
    return fmt::format("{:.2f} s", nanoseconds / 1e9);
  if (nanoseconds >= 1e6)
    return fmt::format("{:.1f} ms", nanoseconds / 1e6);
  if (nanoseconds >= 1e4)
    return fmt::format("{:.0f} µs", nanoseconds / 1e3);
  return fmt::format("{:.0f} ns", nanoseconds);
}

std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

class Printer {
public:
  Printer(Output& output, const Palette& palette) : output_(output), palette_(palette) {}

  void print_profile(const Profile& profile) {
    heading(fmt::format("Where verification time goes, in {}",
                        counted(profile.modules, "valid module")));
    output_.print("  Parsing takes {} and verifying {} of CPU time.",
                  duration(profile.parse_nanoseconds), duration(profile.verify_nanoseconds));
    if (profile.invalid_modules > 0)
      output_.print(" Left out as not valid: {}.", counted(profile.invalid_modules, "module"));
    output_.write("\n");
    if (!profile.has_symbols)
      output_.write("  This irscan was stripped of its symbols, so no family can be named.\n");
    else if (profile.samples < least_telling_samples)
      output_.write("  That is too short to sample well.\n");
    if (!profile.families.empty())
      print_families(profile);
    print_places("Slowest files", profile.slowest_modules);
    print_places("Slowest functions", profile.slowest_functions);
  }

  void print_costs(const std::vector<MeasuredBenchmark>& measured) {
    std::vector<std::pair<double, const MeasuredBenchmark*>> rows;
    size_t width = 0;
    bool has_uses = false;
    for (const MeasuredBenchmark& one : measured)
      if (one.error.empty() && !one.benchmark.shape) {
        rows.emplace_back(median(one.series.nanoseconds), &one);
        width = std::max(width, one.series.name.size());
        has_uses |= one.benchmark.uses > 0;
      }
    if (rows.empty())
      return;
    std::ranges::sort(rows, std::greater{});
    heading("What one construct costs, net of a control (median ± half the interquartile range)");
    columns(fmt::format("{:<{}} {:>7} {:>6} {:>10}", "construct", width, "ns", "±",
                        has_uses ? "uses" : ""));
    for (const auto& [nanoseconds, one] : rows)
      output_.print("  {:<{}} {:>7.1f} {:>6.1f} {:>10}  {}\n", one->series.name, width, nanoseconds,
                    spread(one->series.nanoseconds),
                    one->benchmark.uses > 0 ? with_commas(one->benchmark.uses) : "",
                    bar(nanoseconds, rows.front().first, bar_width));
  }

  void print_growth(const BenchResults& results) {
    // A filter may leave a shape too few sizes for a fit.
    std::vector<const MeasuredBenchmark*> unfitted;
    for (const MeasuredBenchmark& one : results.measured)
      if (one.error.empty() && one.benchmark.shape &&
          std::ranges::count(results.growth, one.benchmark.shape, &Growth::shape) == 0)
        unfitted.push_back(&one);
    if (results.growth.empty() && unfitted.empty())
      return;
    heading("How verification time grows with N");
    columns(fmt::format("{:<28} {:>5} {:>8} {:>8}", "growth/", "N", "time", "exponent"));
    for (const Growth& growth : results.growth) {
      const GrowthFit& fit = growth.fit;
      const char* flag = fit.exponential ? "exponential" : fit.superlinear ? "superlinear" : "";
      output_.print("  {:<28} {:>5} {:>8} {:>8.2f}  {:<12} {}{:<11}{} {}\n", growth.shape->name,
                    growth.largest_size, duration(growth.largest_nanoseconds), fit.exponent,
                    bar(fit.exponent, 3, 12), palette_.warning, flag, palette_.reset,
                    growth.shape->description);
    }
    for (const MeasuredBenchmark* one : unfitted)
      output_.print("  {:<28} {:>5} {:>8}\n", one->benchmark.shape->name, one->benchmark.size,
                    duration(median(one->series.nanoseconds)));
  }

  void print_comparison(const Comparison& comparison) {
    heading("Against the baseline");
    print_changes("slower", palette_.error, comparison.slower);
    print_changes("faster", palette_.good, comparison.faster);
    output_.print("  {} compared: {} slower, {} faster. The machine took {:.2f} times as long for "
                  "the same work,\n  which the percentages leave out.\n",
                  counted(comparison.compared, "benchmark"), comparison.slower.size(),
                  comparison.faster.size(), comparison.machine_ratio);
    if (!comparison.not_compared.empty())
      output_.print("  Not compared: {}, such as {}. The baseline must have the same example, "
                    "repeated {} times or more.\n",
                    comparison.not_compared.size(), comparison.not_compared.front(),
                    least_repetitions);
  }

  void print_second(const Comparison& comparison) {
    heading(printable(chosen_llvms()[1]->title() + " against " + first_llvm().title()));
    print_changes("slower", palette_.error, comparison.slower);
    print_changes("faster", palette_.good, comparison.faster);
    output_.print("  {} timed in turns: {} slower, {} faster.\n",
                  counted(comparison.compared, "benchmark"), comparison.slower.size(),
                  comparison.faster.size());
    if (!comparison.not_compared.empty())
      output_.print("  Not compared: {}, such as {}.\n", comparison.not_compared.size(),
                    comparison.not_compared.front());
  }

private:
  void heading(std::string_view text) {
    output_.print("{}{}{}{}\n", std::exchange(gap_, "\n"), palette_.bold, text, palette_.reset);
  }

  void columns(std::string_view text) {
    output_.print("  {}{}{}\n", palette_.faint, text, palette_.reset);
  }

  void print_families(const Profile& profile) {
    columns(fmt::format("{:<20} {:>8} {:>8} {:>9}", "family", "time", "sampled", "estimated"));
    const double largest = profile.families.front().total();
    for (const FamilyShare& share : profile.families)
      output_.print("  {:<20} {:>8} {:>8} {:>9}  {}{}\n", name_of(share.family),
                    duration(share.total() * profile.verify_nanoseconds), percent(share.sampled),
                    share.estimated > 0 ? "~" + percent(share.estimated) : "",
                    bar(share.sampled, largest, bar_width),
                    bar(share.estimated, largest, bar_width, "░"));
    output_.print("  {} attributed by {}, ~{} more by estimates (count × measured cost, for "
                  "inlined checks);\n  {} unattributed.\n",
                  percent(profile.sampled), counted(profile.samples, "sample"),
                  percent(profile.estimated), percent(profile.unattributed()));
  }

  void print_places(std::string_view title, const std::vector<SlowPlace>& places) {
    if (places.empty())
      return;
    heading(title);
    for (const SlowPlace& place : places)
      output_.print("  {:>8}  {:<12}  {}{}{}{}\n", duration(place.nanoseconds),
                    bar(place.nanoseconds, places.front().nanoseconds, 12), palette_.path,
                    printable(place.module), palette_.reset,
                    place.function.empty() ? "" : " " + printable(place.function));
  }

  void print_changes(std::string_view word, std::string_view colour,
                     const std::vector<TimeChange>& changes) {
    for (const TimeChange& change : changes)
      output_.print("  {}{} {:>+5.0f}%{}  {}: {} → {} (p = {:.1g})\n", colour, word,
                    100 * (change.ratio - 1), palette_.reset, change.name,
                    duration(change.old_nanoseconds), duration(change.new_nanoseconds),
                    change.p_value);
  }

  Output& output_;
  const Palette& palette_;
  std::string_view gap_;
};

void write_profile(JsonWriter& json, const Profile& profile) {
  const auto write_place = [&](const SlowPlace& place) {
    if (!place.function.empty())
      json.member("function", place.function.substr(1)); // without its @
    json.member("module", place.module).member("nanoseconds", place.nanoseconds);
  };
  json.member("estimated", profile.estimated);
  json.objects("families", profile.families, [&](const FamilyShare& share) {
    json.member("estimated", share.estimated).member("name", name_of(share.family));
    json.member("sampled", share.sampled);
  });
  json.member("invalid_modules", profile.invalid_modules).member("modules", profile.modules);
  json.member("parse_seconds", profile.parse_nanoseconds * 1e-9);
  json.member("sampled", profile.sampled).member("samples", profile.samples);
  json.objects("slowest_functions", profile.slowest_functions, write_place);
  json.objects("slowest_modules", profile.slowest_modules, write_place);
  json.member("unattributed", profile.unattributed());
  json.member("verify_seconds", profile.verify_nanoseconds * 1e-9);
}

void write_growth(JsonWriter& json, const Growth& growth) {
  json.member("description", growth.shape->description);
  json.member("exponent", growth.fit.exponent).member("exponential", growth.fit.exponential);
  json.member("name", fmt::format("growth/{}", growth.shape->name));
  json.member("superlinear", growth.fit.superlinear);
}

void write_comparison(JsonWriter& json, const Comparison& comparison) {
  const auto write_change = [&](const TimeChange& change) {
    json.member("name", change.name).member("new_nanoseconds", change.new_nanoseconds);
    json.member("old_nanoseconds", change.old_nanoseconds);
    json.member("p_value", change.p_value).member("ratio", change.ratio);
  };
  json.member("compared", comparison.compared);
  json.objects("faster", comparison.faster, write_change);
  json.values("not_compared", comparison.not_compared);
  json.objects("slower", comparison.slower, write_change);
}

/// `"context": {...}, "benchmarks": [...]`, without the braces around them.
std::string members_of_google_report(std::string_view report) {
  return as_utf8(report.substr(0, report.rfind(']') + 1).substr(report.find('"')));
}

} // namespace

void print_bench_report(Output& output, const BenchResults& results, const Palette& palette) {
  Printer printer(output, palette);
  if (!first_llvm().is_builtin() || results.of_second)
    output.print("The tables are for {}.\n\n", printable(first_llvm().title()));
  if (results.profile)
    printer.print_profile(*results.profile);
  printer.print_costs(results.measured);
  printer.print_growth(results);
  if (results.comparison)
    printer.print_comparison(*results.comparison);
  if (results.of_second)
    printer.print_second(*results.of_second);
}

std::string bench_json(const BenchResults& results) {
  JsonWriter json(JsonLayout::indented(2));
  json.document([&] {
    json.verbatim(members_of_google_report(results.google_report));
    json.member("schema", report_schema);
    if (results.profile)
      json.key("profile").object([&] { write_profile(json, *results.profile); });
    json.objects("growth", results.growth,
                 [&](const Growth& growth) { write_growth(json, growth); });
    if (results.comparison)
      json.key("baseline").object([&] {
        write_comparison(json, *results.comparison);
        json.member("machine_ratio", results.comparison->machine_ratio);
      });
    if (results.of_second)
      json.objects("others", chosen_llvms().subspan(1), [&](const Llvm* llvm) {
        json.member("llvm", llvm->version).member("which", llvm->which);
        write_comparison(json, *results.of_second);
      });
  });
  return json.take();
}

} // namespace irscan
