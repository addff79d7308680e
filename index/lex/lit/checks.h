// FileCheck's prefixes and directives.
#pragma once

#include "index/lex/lit/script.h"
#include "support/characters.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

enum class CheckKind : uint8_t { plain, next, same, negative, dag, label, empty, count };

struct CheckDirective {
  std::string_view prefix;
  CheckKind kind = CheckKind::plain;
  bool is_literal = false;  ///< {LITERAL}
  std::string_view pattern; ///< without blanks around it; like `prefix`, a view of the line
};

/// Whether a byte can be part of a prefix.
inline constexpr auto is_prefix_character = ascii::Set::alphanumeric_and("-_");

/// FileCheck itself, or a substitution such as %FileCheckWithUnusedPrefixes.
bool is_filecheck(const ShellCommand& command);

/// That, or a tool that is told to run it, as by `llvm-reduce --test FileCheck`.
bool runs_filecheck(const ShellCommand& command);

/// The prefixes that one FileCheck command enables; CHECK when it names none.
std::vector<std::string> check_prefixes(const ShellCommand& filecheck);

/// Those of all a test's FileCheck commands, sorted, each once.
std::vector<std::string> check_prefixes(const TestScript& script);

/// The directive on one line, under one of the sorted `prefixes`. As in FileCheck it may stand
/// anywhere, but not after `RUN:` or `COM:`.
std::optional<CheckDirective> find_check_directive(std::string_view line,
                                                   std::span<const std::string> prefixes);

/// Takes a word such as "X86-NEXT" apart, whatever its prefix; `pattern` stays empty.
CheckDirective split_directive_name(std::string_view word);

/// `text` is what follows the `[[` of a variable. Returns the offset of the `]]` that closes it, or
/// the size of `text` if none does. Its expression may have brackets too, as in `[[X:[a-z]]]`.
size_t find_variable_end(std::string_view text);

} // namespace irscan
