// A spelling is stale if LLVM reads it and prints something else: each is put into a tiny module,
// which is parsed and printed.
#include "scanner/lint/spellings.h"

#include "scanner/inputs/intrinsic_names.h"
#include "support/text.h"

#include <fmt/format.h>

namespace irscan {
namespace {

using Answer = std::optional<std::string>; // what is printed instead, if the spelling is stale

/// A declaration of `@f` as LLVM prints it.
struct Reprinted {
  std::string parameter;  ///< with its attributes
  std::string rest;       ///< of the line, after the parameter
  std::string attributes; ///< the function's own

  bool has(std::string_view word) const {
    return contains_text(fmt::format("declare void @f({}){} {}", parameter, rest, attributes),
                         word);
  }
};

std::optional<Reprinted> reprint(const std::string& declaration, const Limits& limits) {
  const std::string text = run_job(limits, PrintJob{}, declaration).attachment;
  const auto after = [&](std::string_view start) {
    const size_t found = text.find(start);
    return found == text.npos ? std::string_view() : rest_of_line(text, found + start.size());
  };
  const std::string_view line = after("@f(");
  if (line.empty())
    return std::nullopt;
  const std::string_view group = after("attributes #0 = {");
  const size_t end = line.rfind(')');
  return Reprinted{std::string(line.substr(0, end)), std::string(line.substr(end + 1)),
                   std::string(trim(group.substr(0, group.rfind('}'))))};
}

Answer ask_about_attribute(const std::string& word, const Limits& limits) {
  const auto on_parameter = reprint(fmt::format("declare void @f(ptr {})", word), limits);
  const auto on_function = reprint(fmt::format("declare void @f(ptr) {}", word), limits);
  if ((on_parameter && on_parameter->has(word)) || (on_function && on_function->has(word)))
    return std::nullopt;
  if (std::string_view printed; on_parameter && consume(printed = on_parameter->parameter, "ptr"))
    return std::string(trim(printed));
  // A word that the parser takes here and that leaves no attribute is no attribute at all.
  return on_function && !on_function->attributes.empty() ? Answer(on_function->attributes)
                                                         : std::nullopt;
}

Answer ask_about_type(const std::string& type, const Limits& limits) {
  const auto printed = reprint(fmt::format("declare void @f({})", type), limits);
  return printed && !printed->has(type) ? Answer("ptr") : std::nullopt;
}

Answer ask_about_intrinsic(std::string_view name, const Limits& limits) {
  const bool is_whole = name.ends_with('(');
  name.remove_suffix(is_whole);
  const IntrinsicNames intrinsics = intrinsic_names(limits);
  const IntrinsicNames::Entry known = intrinsics.find(name);
  if (!known)
    return !is_whole && intrinsics.has_name_starting_with(name) ? std::nullopt : Answer("");
  if (known.is_overloaded) {
    const std::string_view suffix = name.substr(known.name.size());
    const bool is_stale =
        read_type_suffix(suffix).has_typed_pointer || (is_whole && suffix.empty());
    return is_stale ? Answer("") : std::nullopt;
  }
  const Upgrade upgrade =
      run_job(limits, ProbeIntrinsicJob{}, name).reply_or_empty<ProbeIntrinsicJob>();
  if (upgrade.kind != Upgrade::Kind::none && consume(name, "llvm.dbg."))
    return "#dbg_" + std::string(name);
  return upgrade.kind == Upgrade::Kind::removed ? Answer("") : std::nullopt;
}

} // namespace

std::map<SpellingKey, std::string> find_stale_spellings(const std::set<SpellingKey>& spellings,
                                                        const Limits& limits) {
  std::map<SpellingKey, std::string> stale;
  for (const SpellingKey& spelling : spellings) {
    const auto& [kind, text] = spelling;
    const Answer answer = kind == Spelling::Kind::intrinsic ? ask_about_intrinsic(text, limits)
                          : kind == Spelling::Kind::word    ? ask_about_attribute(text, limits)
                                                            : ask_about_type(text, limits);
    if (answer)
      stale.emplace(spelling, *answer);
  }
  return stale;
}

} // namespace irscan
