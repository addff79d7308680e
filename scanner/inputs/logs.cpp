#include "scanner/inputs/logs.h"

#include "index/lex/dumps.h"
#include "index/lex/language.h"
#include "index/lex/timestamps.h"
#include "scanner/inputs/dump_context.h"
#include "scanner/inputs/mixed_dumps.h"
#include "scanner/inputs/part_names.h"
#include "scanner/tree/workspace.h"
#include "support/paths.h"
#include "support/text.h"

#include <fmt/format.h>

#include <deque>
#include <optional>

namespace irscan {
namespace {

constexpr std::string_view mixed_reason = "threads have mixed their dumps";
constexpr std::string_view follower_reason = "an earlier dump is broken too";

/// Parts of the ids of rules that look at what a dump of functions leaves out: types, metadata,
/// attribute groups, and the declarations and bodies of other globals.
constexpr std::string_view rules_on_context[] = {"use-of-undefined-type",
                                                 "use-of-undefined-metadata",
                                                 "function-name-in-blockaddress",
                                                 "parser/unknown-intrinsic",
                                                 "intrinsic-can-only-be-used-as-callee",
                                                 "dso-local-equivalent",
                                                 "in-a-convergent-",
                                                 "marked-with-swifterror",
                                                 "preallocated-call-site-attribute",
                                                 "llvm-localrecover-first-argument",
                                                 "info-argument-of-llvm-coro-id",
                                                 "must-resolve-to-a-function"};

bool lacks_context(const ModuleSource& dump, const ModuleResult& result) {
  const auto may_be_spurious = [&](const Diagnostic& error) {
    const auto is_broken = [&](std::string_view rule) { return contains_text(error.rule, rule); };
    return error.severity == Severity::warning ||
           std::ranges::any_of(rules_on_context, is_broken) ||
           error.message.starts_with("use of undefined value '@") || // only before LLVM 18
           (result.verdict == Verdict::parse_error &&
            uses_undefined_type(dump.bytes(), error.source_line));
  };
  return dump.reading.allow_incomplete_ir &&
         std::ranges::all_of(result.diagnostics, may_be_spurious);
}

} // namespace

bool is_pass_log(std::string_view path, std::string_view text) {
  const Language language = language_of(path, /*is_bitcode=*/false);
  if (language == Language::text)
    return !is_manual(path) && !is_program(path) && first_banner_of_log(text, NamedAs::log);
  // These are the names that -ir-dump-directory gives.
  const bool may_be_either = path == standard_input_path ||
                             has_any_suffix(path, {"-after.ll", "-before.ll", "-invalidated.ll"});
  return language == Language::ll &&
         first_banner_of_log(text, may_be_either ? NamedAs::either : NamedAs::module);
}

bool quotes_dumps(std::string_view path, std::string_view text) {
  return language_of(path, /*is_bitcode=*/false) == Language::text && !is_manual(path) &&
         !is_program(path) && contains_text(text, "*** IR Dump ") && contains_text(text, "define ");
}

PassLog split_pass_log(std::string_view text) {
  PassLog log;
  PartNames names;
  LineCounter lines(text);
  DumpContext context(text.size());
  std::deque<std::string> cleaned_dumps; // the context points into them
  for (std::optional<Banner> banner = next_banner(text, 0), next; banner; banner = next) {
    next = next_banner(text, banner->end);
    // Where lines end in CR alone, the dumps lie within the banner's line. They go to LLVM as they
    // are, and its complaint then names the cause.
    if (const std::string_view line = Span{banner->start, banner->end}.in(text);
        contains_text(line, "\rdefine ")) {
      const uint32_t number = lines.line_at(banner->start);
      log.dumps.push_back(
          {.part = fmt::format("on line {}", number), .in_file = line, .first_line = number});
    }
    const size_t end = next ? next->start : text.size();
    const Dump dump = inspect_dump(text.substr(banner->end, end - banner->end));
    log.summary.machine_code_dumps += dump.kind == Dump::Kind::machine_code;
    log.summary.partial_dumps += dump.kind == Dump::Kind::partial;
    if (dump.kind != Dump::Kind::module && dump.kind != Dump::Kind::functions)
      continue;

    ModuleSource& source = log.dumps.emplace_back();
    source.part = names.unique(dump_name(*banner));
    const Span ir{banner->end + dump.ir.begin, banner->end + dump.ir.end};
    const bool has_timestamps = timestamp_size(ir.in(text)) > 0;
    const std::string_view printed =
        has_timestamps ? cleaned_dumps.emplace_back(without_timestamps(ir.in(text))) : ir.in(text);
    if (dump.kind == Dump::Kind::module) {
      source.in_file = ir.in(text);
      source.first_line = lines.line_at(ir.begin);
      source.is_rewritten = has_timestamps;
      source.rewritten = has_timestamps ? printed : "";
      context.learn_from(printed);
    } else {
      // What the functions need takes the place of the line above them, so that no line moves.
      const Span with_line_above{line_start(text, ir.begin - 1), ir.end};
      source.in_file = with_line_above.in(text);
      source.first_line = lines.line_at(with_line_above.begin);
      source.rewritten = context.complete(printed);
      source.is_rewritten = true;
      source.reading.allow_incomplete_ir = true;
    }
  }
  return log;
}

void judge_dumps(const std::vector<ModuleSource>& dumps, std::vector<ModuleResult>& results,
                 std::string_view text, LogSummary& summary) {
  if (std::ranges::any_of(results, [](auto& result) { return result.verdict != Verdict::valid; }))
    summary.mixed_at_line = find_mixed_dumps(text);
  const ModuleResult* first_broken = nullptr;
  for (size_t i = 0; i < results.size(); ++i) {
    ModuleResult& result = results[i];
    if (result.verdict == Verdict::valid) {
      result.status = Status::ok;
    } else if (summary.mixed_at_line != 0) {
      // Mixing all but never gives text that parses, so the verifier's complaints still count.
      const bool is_whole =
          result.verdict != Verdict::parse_error && !lacks_context(dumps[i], result);
      result.status = is_whole ? Status::unexpected : Status::unknown;
      result.reason = fmt::format("{}, first on line {}, so no pass can be blamed", mixed_reason,
                                  summary.mixed_at_line);
    } else if (lacks_context(dumps[i], result)) {
      result.status = Status::unknown;
      result.reason =
          "the dump needs more of its module than the log holds; add -print-module-scope";
    } else {
      result.status = Status::unexpected;
      result.reason = first_broken ? fmt::format("{}: {}", follower_reason, first_broken->part)
                                   : fmt::format("the first broken dump is {}", result.part);
      first_broken = first_broken ? first_broken : &result;
    }
  }
}

bool is_lost_to_mixing(const ModuleResult& dump) {
  return dump.status == Status::unknown && dump.reason.starts_with(mixed_reason);
}

bool follows_broken_dump(const ModuleResult& dump) {
  return dump.reason.starts_with(follower_reason);
}

} // namespace irscan
