#include "scanner/scan/diagnostics.h"

#include "rules/verifier/rule_id.h"
#include "scanner/inputs/intrinsic_names.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace irscan {
namespace {

constexpr size_t max_source_line_bytes = 2000;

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

void advise_on_bitcode(Diagnostic& error, std::string_view producer) {
  llvm::StringRef version = producer; // such as "LLVM23.1.0" or "LLVM23.1.0-rust-1.99.0-stable"
  unsigned major = 0;
  if (version.consume_front("LLVM") && !llvm::StringRef(version).consumeInteger(10, major) &&
      major > llvm_major_version()) {
    error.message = fmt::format("{} (written by LLVM {}, which is newer than irscan's LLVM {})",
                                error.message.substr(0, error.message.find(" (Producer: ")),
                                version.str(), llvm_version());
    error.hint = fmt::format("build irscan with LLVM {} or later (-DLLVM_DIR)", major);
  } else if (error.message.starts_with("can't skip to bit") ||
             error.message.starts_with("Unexpected end")) {
    error.hint = "the file seems to be cut short";
  }
}

void advise_on_text(Diagnostic& error, const Reading& reading) {
  if (!reading.allow_incomplete_ir && (error.message.starts_with("use of undefined value '@") ||
                                       error.message.starts_with("use of undefined metadata")))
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
  error.function = function_at_line(lines, error.line);
  const std::string_view at_fault = llvm::StringRef(lines[error.line]).substr(error.column - 1);
  if (at_fault.starts_with("@llvm."))
    error.intrinsic = intrinsic_of(first_global_name(at_fault), limits);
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
                        .intrinsic = intrinsic_of(complaint.callee, limits)};
  switch (complaint.kind) {
  case Kind::reader:
    if (source.is_bitcode)
      advise_on_bitcode(diagnostic, complaint.producer);
    else
      advise_on_text(diagnostic, source.reading);
    break;
  case Kind::verifier:
    if (complaint.left_out > 0)
      diagnostic.hint =
          fmt::format("{} more of this module's diagnostics are left out", complaint.left_out);
    else if (complaint.is_only_enclosing)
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
        "only the tuned engine reads lines such as ^0 = ..., and irscan runs without it";
    break;
  }
  return diagnostic;
}

void place_in_file(ModuleResult& result, const ModuleSource& source, std::string_view file_bytes,
                   const Limits& limits) {
  Lines module_lines(source.bytes(), 1);
  // A log has thousands of parts: each starts from its own place, not from the top of the file.
  Lines file_lines =
      source.file_lines.empty() ? Lines(source.in_file, source.first_line) : Lines(file_bytes, 1);

  if (result.verdict == Verdict::parse_error)
    explain_parse_error(result.diagnostics.front(), source.bytes(), module_lines, limits);
  for (Diagnostic& diagnostic : result.diagnostics) {
    if (diagnostic.line == 0)
      continue;
    const std::string_view in_module = module_lines[diagnostic.line];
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

} // namespace irscan
