#include "tools/irscan/bench/json_report.h"

#include "tools/irscan/reports/json_text.h"

#include <fmt/format.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace irscan {
namespace {

using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

template <class Item, class Convert>
Array array_of(const std::vector<Item>& items, const Convert& convert) {
  return Array(llvm::map_range(items, convert));
}

Value json_of_place(const SlowPlace& place) {
  Object object{{"module", as_utf8(place.module)}, {"nanoseconds", place.nanoseconds}};
  if (!place.function.empty())
    object["function"] = as_utf8(place.function.substr(1));
  return object;
}

Value json_of_share(const FamilyShare& share) {
  return Object{{"name", std::string(name_of(share.family))},
                {"sampled", share.sampled},
                {"estimated", share.estimated}};
}

Value json_of_profile(const Profile& profile) {
  return Object{{"modules", profile.modules},
                {"invalid_modules", profile.invalid_modules},
                {"parse_seconds", profile.parse_nanoseconds * 1e-9},
                {"verify_seconds", profile.verify_nanoseconds * 1e-9},
                {"samples", profile.samples},
                {"sampled", profile.sampled},
                {"estimated", profile.estimated},
                {"unattributed", profile.unattributed()},
                {"families", array_of(profile.families, json_of_share)},
                {"slowest_modules", array_of(profile.slowest_modules, json_of_place)},
                {"slowest_functions", array_of(profile.slowest_functions, json_of_place)}};
}

Value json_of_growth(const Growth& growth) {
  return Object{{"name", fmt::format("growth/{}", growth.shape->name)},
                {"description", std::string(growth.shape->description)},
                {"exponent", growth.fit.exponent},
                {"superlinear", growth.fit.superlinear},
                {"exponential", growth.fit.exponential}};
}

Value json_of_change(const TimeChange& change) {
  return Object{{"name", change.name},
                {"old_nanoseconds", change.old_nanoseconds},
                {"new_nanoseconds", change.new_nanoseconds},
                {"ratio", change.ratio},
                {"p_value", change.p_value}};
}

Value json_of_comparison(const Comparison& comparison) {
  return Object{{"compared", comparison.compared},
                {"machine_ratio", comparison.machine_ratio},
                {"slower", array_of(comparison.slower, json_of_change)},
                {"faster", array_of(comparison.faster, json_of_change)},
                {"not_compared", Array(comparison.not_compared)}};
}

} // namespace

std::string bench_json(const BenchResults& results) {
  // The library's own text is kept, and more members go before its last brace.
  std::string text = as_utf8(results.google_report);
  text.resize(text.rfind(']') + 1);
  const auto add = [&](std::string_view key, const Value& value) {
    text += llvm::formatv(",\n  \"{0}\": {1:2}", key, value).str();
  };
  add("schema", report_schema);
  if (results.profile)
    add("profile", json_of_profile(*results.profile));
  add("growth", array_of(results.growth, json_of_growth));
  if (results.comparison)
    add("baseline", json_of_comparison(*results.comparison));
  return text + "\n}\n";
}

} // namespace irscan
