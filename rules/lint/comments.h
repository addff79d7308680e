// Sorts a test's lines into the checks that FileCheck reads and the comments that may have been
// meant as directives, and tells prose from patterns.
#pragma once

#include "index/lex/lit/checks.h"
#include "rules/lint/finding.h"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// The first word of a comment or of a line, where neither lit nor FileCheck finds a directive.
struct LeadingWord {
  uint32_t line = 0;
  uint32_t column = 0;
  std::string_view word;
  std::string_view rest;        ///< of the line
  bool follows_marker = false;  ///< a comment marker, such as `;` or `//`
  bool is_remark = false;       ///< it follows `##`, which sets prose apart from directives
  bool follows_code = false;    ///< its comment comes after code on the line
  bool is_beside_check = false; ///< FileCheck reads the line before or after it
  bool follows_check = false;   ///< FileCheck reads the line before it
  /// It is in a string, or has no marker where the test's directives have. It must not be edited.
  bool may_be_code = false;
};

/// A CHECK-NOT under an enabled prefix.
struct NegativeCheck {
  uint32_t line = 0;
  CheckDirective directive;
};

struct Comments {
  std::vector<LeadingWord> words; ///< only those with a colon or a capital letter
  std::vector<NegativeCheck> negative_checks;
  bool has_checks = false; ///< under an enabled prefix
};

/// `prefixes` are the enabled ones, sorted. In IR only comments are looked at. In other tests every
/// line is, since a `.test` file needs no comment markers.
Comments read_comments(std::string_view text, const TestScript& script,
                       std::span<const std::string> prefixes, bool is_ir);

/// Puts `directive` and a colon in the place of the word, and of a colon or a slip for one that
/// follows. Nothing if other punctuation follows, which may or may not be part of the pattern, or
/// if the word may be code.
std::optional<LineEdit> edit_to_directive(const LeadingWord& comment, std::string_view directive);

/// Whether a quote is still open at the end of `text`, the start of a line.
bool ends_in_string(std::string_view text);

/// Whether it reads as English rather than as a pattern for a compiler's output.
bool is_prose(std::string_view text);

/// Whether a word such as NOTE or PR1234 is a usual way to start a remark.
bool is_remark_label(std::string_view word);

/// Whether a word such as FIXME-CHECK was written to switch its line off.
bool marks_as_disabled(std::string_view word);

} // namespace irscan
