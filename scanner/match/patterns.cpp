#include "scanner/match/patterns.h"

#include "scanner/inputs/containers.h"
#include "scanner/inputs/intrinsic_names.h"
#include "scanner/scan/diagnostics.h"
#include "scanner/scan/version_advice.h"
#include "support/lines.h"

#include <fmt/format.h>

namespace irscan {

Pattern compile_pattern(std::string_view text, const Limits& limits) {
  const auto parse_type = [&](std::string_view written) -> std::variant<TypePattern, std::string> {
    SpellTypeJob::Reply type = ask_llvm(limits, SpellTypeJob{}, written);
    if (!type.error.empty())
      return std::move(type.error);
    return TypePattern{std::move(type.text), type.digest};
  };
  return parse_pattern(text, {[&] { return intrinsic_names(limits); }, parse_type});
}

std::string pattern_like(std::string_view path, std::string_view bytes, const Limits& limits) {
  bytes.remove_prefix(byte_order_mark_size(bytes));
  // Bug reports often leave out the declarations of what they call.
  const ModuleSource source{.reading = {.allow_incomplete_ir = true},
                            .is_bitcode = holds_bitcode(bytes)};
  const JobOutcome outcome = run_job(limits, DerivePatternJob{source.form()}, bytes);
  if (!outcome.returned())
    throw Error(fmt::format("{}: {}", path, outcome.text));
  auto reply = outcome.reply<DerivePatternJob>();
  if (reply.error) {
    Diagnostic error = describe(*reply.error, source, limits);
    if (error.clue)
      error.hint = version_hint(error.clue);
    const std::string place = error.line ? fmt::format(":{}:{}", error.line, error.column) : "";
    throw Error(fmt::format("{}{}: {}{}{}", path, place, error.message,
                            error.hint.empty() ? "" : "\n", error.hint));
  }
  if (reply.function.empty())
    throw Error(fmt::format("{}: it defines no function", path));
  if (reply.pattern.empty())
    throw Error(
        fmt::format("{}: {} does not return the result of an instruction", path, reply.function));
  return std::move(reply.pattern);
}

} // namespace irscan
