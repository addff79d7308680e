#include "scanner/scan/diagnostics.h"

#include "index/lex/replace_tokens.h"
#include "rules/verifier/rule_id.h"
#include "scanner/inputs/intrinsic_names.h"
#include "scanner/scan/annotator.h"
#include "scanner/scan/version_clues.h"
#include "support/characters.h"
#include "support/text.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include <algorithm>

namespace irscan {
namespace {

constexpr size_t max_source_line_bytes = 2000;
constexpr uint32_t max_demangled_bytes = 1000;

/// Finds lines by number, reading no further than it has to.
class Lines {
public:
  Lines(std::string_view text, uint32_t first_number) : rest_(text), first_number_(first_number) {}

  /// Without its line ending; empty past the end.
  std::string_view operator[](uint32_t number) {
    const size_t index = number - first_number_;
    while (lines_.size() <= index && !rest_.empty()) {
      const auto [line, rest] = llvm::StringRef(rest_).split('\n');
      lines_.push_back(line.rtrim('\r'));
      rest_ = rest;
    }
    return index < lines_.size() ? lines_[index] : std::string_view();
  }

private:
  std::string_view rest_;
  uint32_t first_number_;
  std::vector<std::string_view> lines_;
};

/// A column of a line that a substitution changed, in the line as it was written.
uint32_t column_in_original(uint32_t column, std::string_view changed, std::string_view original) {
  if (original.ends_with(changed) && column > 0) // as when a timestamp was taken off
    return column + original.size() - changed.size();
  const size_t same_start = std::ranges::mismatch(changed, original).in1 - changed.begin();
  if (column <= same_start + 1)
    return column;
  const size_t to_end = changed.size() - std::min<size_t>(column - 1, changed.size());
  if (original.ends_with(changed.substr(changed.size() - to_end)))
    return original.size() - to_end + 1;
  return same_start + 1;
}

std::string_view unreadable_encoding(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF"))
    return "starts with a UTF-8 byte-order mark";
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    return "is UTF-16 with a byte-order mark";
  if (text.size() >= 4 && (text[0] == 0) != (text[1] == 0) && (text[0] == 0) == (text[2] == 0) &&
      (text[1] == 0) == (text[3] == 0))
    return "is UTF-16";
  return {};
}

/// The name after the first "@" of `text`.
std::string_view first_global_name(llvm::StringRef text) {
  text = text.split('@').second;
  if (text.consume_front("\""))
    return text.split('"').first;
  return text.take_while(
      [](char c) { return llvm::isAlnum(c) || llvm::StringRef("-$._").contains(c); });
}

/// The parser does not say, and its input is broken, so this goes by how IR is laid out.
std::string_view function_at_line(Lines& lines, uint32_t line) {
  for (uint32_t number = line; number > 0; --number) {
    const llvm::StringRef text = llvm::StringRef(lines[number]).split(';').first.trim();
    if (number < line && (text == "}" || (text.starts_with("define ") && text.ends_with("}"))))
      break;
    if (text.starts_with("define ") || (number == line && text.starts_with("declare ")))
      return first_global_name(text);
  }
  return {};
}

/// Empty unless `callee` is named as an intrinsic.
std::string intrinsic_of(std::string_view callee, const Limits& limits) {
  if (!callee.starts_with(intrinsic_prefix))
    return {};
  return std::string(intrinsic_names(limits).base_name(callee));
}

void advise_on_bitcode(Diagnostic& error, std::string_view producer, const Llvm& llvm) {
  if (error.clue.first > llvm.major_version()) {
    consume(producer, "LLVM");
    error.message = fmt::format("{} (written by LLVM {}, which is newer than {}LLVM {})",
                                error.message.substr(0, error.message.find(" (Producer: ")),
                                producer, llvm.is_builtin() ? "irscan's " : "", llvm.version);
  } else if (error.message.starts_with("can't skip to bit") ||
             error.message.starts_with("Unexpected end")) {
    error.hint = "the file seems to be cut short";
    error.clue = {};
  }
}

void advise_on_text(Diagnostic& error, const Reading& reading, const Llvm& llvm) {
  if (!error.message.starts_with("use of undefined value '@") &&
      !error.message.starts_with("use of undefined metadata"))
    return;
  if (!llvm.can_read_incomplete_ir())
    error.hint = "if this is only a piece of a module, it takes LLVM 18 or later to read it";
  else if (!reading.allow_incomplete_ir)
    error.hint = "if this is only a piece of a module, scan it with --allow-incomplete-ir";
}

void explain_parse_error(Diagnostic& error, std::string_view text, Lines& lines,
                         const Limits& limits) {
  if (const std::string_view encoding = unreadable_encoding(text); !encoding.empty()) {
    error.message += " (the text " + std::string(encoding) + ", which LLVM cannot read)";
    error.hint = "save it as UTF-8 without a byte-order mark";
    return;
  }
  if (error.line == 0)
    return;
  if (!has_lone_cr(lines[error.line]))
    error.function = function_at_line(lines, error.line);
  const std::string_view at_fault = llvm::StringRef(lines[error.line]).substr(error.column - 1);
  if (at_fault.starts_with("@llvm."))
    error.intrinsic = intrinsic_of(first_global_name(at_fault), limits);
}

/// For a detail whose metadata the engine could not trace. LLVM's numbers would mislead.
std::string without_metadata_numbers(std::string_view detail) {
  return replace_tokens(detail, [](const IrToken& token) {
    const bool is_number = token.kind == IrToken::Kind::metadata && ascii::is_digit(token.text[1]);
    return is_number ? std::string_view("!?") : token.text;
  });
}

void demangle_functions(std::vector<Diagnostic>& diagnostics, Limits limits) {
  // The name is only a convenience, so one that runs away is given up early.
  limits.timeout_seconds = std::min(limits.timeout_seconds, 2.0);
  limits.max_memory = std::min<uint64_t>(limits.max_memory, 256 << 20);
  llvm::StringMap<std::string> known;
  for (Diagnostic& diagnostic : diagnostics) {
    std::string_view name = diagnostic.function;
    consume(name, "\1"); // it tells LLVM to add no prefix of the target's
    if (name.empty() || !is_one_of(name[0], "_?"))
      continue;
    const auto [entry, is_new] = known.try_emplace(name);
    if (is_new) {
      const JobOutcome outcome = run_job(limits, DemangleJob{max_demangled_bytes}, name);
      if (!outcome.returned())
        return;
      entry->second = outcome.reply<DemangleJob>();
    }
    diagnostic.demangled = entry->second;
  }
}

void annotate_bitcode(std::vector<Diagnostic>& diagnostics, const ModuleSource& source,
                      const Limits& limits) {
  if (std::ranges::none_of(diagnostics, Annotator::has_something_for))
    return;
  const std::string text = run_job(limits, PrintJob{.is_bitcode = true}, source.bytes()).attachment;
  Annotator annotator(text, source);
  for (Diagnostic& diagnostic : diagnostics)
    annotator.annotate(diagnostic);
}

void place_text_in_file(ModuleResult& result, const ModuleSource& source,
                        std::string_view file_bytes, const Limits& limits) {
  Lines module_lines(source.bytes(), 1);
  // A log has thousands of parts: each starts from its own place, not from the top of the file.
  Lines file_lines =
      source.file_lines.empty() ? Lines(source.in_file, source.first_line) : Lines(file_bytes, 1);

  if (result.verdict == Verdict::parse_error)
    explain_parse_error(result.diagnostics.front(), source.bytes(), module_lines, limits);
  Annotator annotator(source.bytes(), source);
  for (Diagnostic& diagnostic : result.diagnostics) {
    if (diagnostic.line == 0)
      continue;
    const std::string_view in_module = module_lines[diagnostic.line];
    if (has_lone_cr(in_module))
      append_item(diagnostic.hint, "; ", lone_cr_hint);
    else if (diagnostic.column - 1 < in_module.size())
      annotator.annotate(diagnostic, &in_module[diagnostic.column - 1]);
    diagnostic.line = source.file_line(diagnostic.line);
    if (diagnostic.line == 0) {
      diagnostic.column = 0;
      continue;
    }
    const std::string_view in_file = file_lines[diagnostic.line];
    if (in_module != in_file)
      diagnostic.column = column_in_original(diagnostic.column, in_module, in_file);
    diagnostic.source_line = in_file.substr(0, max_source_line_bytes);
  }
}

} // namespace

Diagnostic describe(Complaint complaint, const ModuleSource& source, const Limits& limits) {
  using Kind = Complaint::Kind;
  if (!source.error.empty())
    complaint.message = source.error;
  const Stage stage = complaint.kind == Kind::reader ? Stage::parser : Stage::verifier;
  Diagnostic diagnostic{.rule = rule_id(stage, complaint.message),
                        .line = complaint.place.line,
                        .column = complaint.place.column,
                        .function = std::move(complaint.function),
                        .message = std::move(complaint.message),
                        .detail = std::move(complaint.detail),
                        .intrinsic = intrinsic_of(complaint.callee, limits),
                        .renumbered_detail = std::move(complaint.renumbered_detail),
                        .left_out = complaint.left_out};
  diagnostic.clue = clue_in_producer(complaint.producer, limits.chosen_llvm().major_version());
  switch (complaint.kind) {
  case Kind::reader:
    if (source.is_bitcode)
      advise_on_bitcode(diagnostic, complaint.producer, limits.chosen_llvm());
    else
      advise_on_text(diagnostic, source.reading, limits.chosen_llvm());
    break;
  case Kind::verifier:
    if (!source.is_bitcode && diagnostic.renumbered_detail.empty())
      if (std::string unnumbered = without_metadata_numbers(diagnostic.detail);
          unnumbered != diagnostic.detail)
        diagnostic.renumbered_detail = std::move(unnumbered);
    if (complaint.is_only_enclosing)
      diagnostic.hint = "the fault is somewhere in this function";
    break;
  case Kind::dropped_debug_info:
    diagnostic.severity = Severity::warning;
    diagnostic.hint = "LLVM keeps debug info only if the module flag \"Debug Info Version\" is 3";
    break;
  case Kind::unread_summary:
    diagnostic.rule = unread_summary_rule;
    diagnostic.severity = Severity::warning;
    diagnostic.hint =
        limits.chosen_llvm().is_builtin()
            ? "only the tuned engine reads lines such as ^0 = ..., and irscan runs without it"
            : "an LLVM that --llvm loads cannot be asked about lines such as ^0 = ...";
    break;
  }
  return diagnostic;
}

std::vector<Diagnostic> describe_all(std::vector<Complaint> complaints, const ModuleSource& source,
                                     const Limits& limits) {
  // The engine goes by messages, and those of one rule may differ in a name.
  std::vector<Diagnostic> kept;
  llvm::StringMap<size_t> last_of_rule;
  for (Complaint& complaint : complaints) {
    Diagnostic diagnostic = describe(std::move(complaint), source, limits);
    const auto [last, is_first] = last_of_rule.try_emplace(diagnostic.rule);
    if (!is_first && kept.size() >= max_complaints) {
      kept[last->second].left_out += 1 + diagnostic.left_out;
      continue;
    }
    if (!is_first)
      diagnostic.left_out += std::exchange(kept[last->second].left_out, 0);
    last->second = kept.size();
    kept.push_back(std::move(diagnostic));
  }
  for (Diagnostic& diagnostic : kept)
    if (diagnostic.left_out > 0)
      diagnostic.hint =
          fmt::format("{} more of this module's diagnostics are left out, all of this rule",
                      diagnostic.left_out);
  return kept;
}

void place_in_file(ModuleResult& result, const ModuleSource& source, std::string_view file_bytes,
                   const Limits& limits) {
  if (source.is_bitcode)
    annotate_bitcode(result.diagnostics, source, limits);
  else
    place_text_in_file(result, source, file_bytes, limits);
  demangle_functions(result.diagnostics, limits);
}

bool has_lone_cr(std::string_view line) { return is_one_of('\r', trim_end(line)); }

} // namespace irscan
