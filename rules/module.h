// A module that a file holds, and what irscan found out about it.
#pragma once

#include "engine/jobs.h"
#include "support/codec.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

enum class Status : uint8_t { ok, expected, unexpected, unknown };
constexpr std::array<std::string_view, 4> status_names = {"ok", "expected", "unexpected",
                                                          "unknown"};
constexpr std::string_view name_of(Status status) { return status_names.at(size_t(status)); }

enum class Severity : uint8_t { error, warning };
constexpr std::string_view name_of(Severity severity) {
  return severity == Severity::error ? "error" : "warning";
}

/// Something that the reader of a diagnostic would look up next.
struct Note {
  std::string text;
  uint32_t line = 0; ///< the line of the real file that it speaks of, if any

  IRSCAN_FIELDS(text, line)
};

/// A sign that a module was made for other releases of LLVM than the one that failed it.
struct VersionClue {
  static constexpr uint16_t any_later = UINT16_MAX;

  std::string evidence; ///< such as "llvm.ident names LLVM 23"; empty if there is none
  uint16_t first = 0;   ///< the major versions that fit
  uint16_t last = any_later;

  explicit operator bool() const { return !evidence.empty(); }
  bool fits(unsigned major) const { return first <= major && major <= last; }
  IRSCAN_FIELDS(evidence, first, last)
};

struct Diagnostic {
  std::string rule;
  Severity severity = Severity::error;
  uint32_t line = 0;   ///< from 1 in the real file; 0 when unknown
  uint32_t column = 0; ///< in bytes, from 1; 0 when unknown
  std::string function;
  std::string message;     ///< LLVM's words
  std::string detail;      ///< the values that LLVM printed below them
  std::string intrinsic;   ///< the one involved, without its type suffix
  std::string hint;        ///< irscan's advice
  std::string source_line; ///< the text of `line`, so that reports need not read the file
  /// `detail` with the file's own numbers, where LLVM numbers metadata and values anew. Empty when
  /// the two are the same.
  std::string renumbered_detail;
  std::string demangled; ///< `function` as its source language spells it, if it is mangled
  std::string origin;    ///< where the debug info says that the code came from: "a.c:42:5"
  std::vector<Note> notes;
  uint32_t left_out = 0; ///< how many later diagnostics of this rule were not kept
  VersionClue clue;
  // These two come only with --passes, whose results are never stored.
  std::string pass;    ///< the first at fault, such as "GVNPass"; empty if that is not known
  std::string command; ///< one that repeats the failure

  /// What tells apart the causes behind one rule: ", llvm.memcpy", ", GVNPass" or nothing.
  std::string subject_suffix() const {
    const std::string& subject = pass.empty() ? intrinsic : pass;
    return subject.empty() ? "" : ", " + subject;
  }
  IRSCAN_FIELDS(rule, severity, line, column, function, message, detail, intrinsic, hint,
                source_line, renumbered_detail, demangled, origin, notes, left_out, clue)
};

/// A module to give to LLVM.
struct ModuleSource {
  std::string part;    ///< empty when it is the whole file
  std::string variant; ///< empty when it is read as it stands
  Reading reading;
  bool is_bitcode = false;
  std::string_view in_file; ///< the bytes of the file that it is, or that it was made from
  std::string rewritten;    ///< the module, when it differs from those bytes
  bool is_rewritten = false;
  uint32_t first_line = 1; ///< the line of the file on which `in_file` starts
  /// The file's line for each line of `rewritten`, when lines were added or removed.
  std::vector<uint32_t> file_lines;
  /// Why it has no bytes, as for the part of an archive that is cut off. It is then a parse error.
  std::string error;

  ModuleForm form() const { return {reading, is_bitcode}; }
  /// For a job that has no use for comments.
  Transfer transfer() const { return is_bitcode ? Transfer::verbatim : Transfer::without_comments; }
  std::string_view bytes() const { return is_rewritten ? rewritten : in_file; }

  /// The line of the real file for a line of the module; 0 stays 0.
  uint32_t file_line(uint32_t line) const {
    if (line == 0 || file_lines.empty())
      return line == 0 ? 0 : first_line + line - 1;
    return line <= file_lines.size() ? file_lines[line - 1] : file_lines.back();
  }
};

/// LLVM's own words about a failing module. Diagnostics tidy them, and number lines as the file
/// does.
struct RawMessages {
  Transcript transcript; ///< a parse error is `in_reader`, from "error:" on
  TextPlace place;       ///< of a parse error, in the module's text

  IRSCAN_FIELDS(transcript, place)
};

struct ModuleResult {
  std::string part;
  std::string variant;
  Verdict verdict = Verdict::valid;
  Status status = Status::ok;
  std::string reason; ///< for the status
  std::string triple; ///< as LLVM read it
  std::vector<Diagnostic> diagnostics;
  /// Kept only while some test may yet check them.
  std::optional<RawMessages> raw_messages;

  /// Whether it was valid until --passes ran.
  bool is_from_passes() const {
    return !diagnostics.empty() && !diagnostics.front().command.empty();
  }
  IRSCAN_FIELDS(part, variant, verdict, status, reason, triple, diagnostics, raw_messages)
};

} // namespace irscan
