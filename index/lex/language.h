// What kind of file a name suggests, which lexer reads it, and where in it the IR lies.
#pragma once

#include "support/lines.h"
#include "support/paths.h"

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace irscan {

enum class Language : uint8_t { ll, bc, mir, c, text };
constexpr std::array<std::string_view, 5> language_names = {"ll", "bc", "mir", "c", "text"};

/// Goes by the suffix. Standard input, whose path is "-", is taken for IR.
Language language_of(std::string_view path, bool is_bitcode);

/// The same, but a text whose suffix says nothing, such as "a.ir" or "a.txt", may be IR by content.
Language language_of_text(std::string_view path, std::string_view text);

/// The runs of whole lines that each hold one module, or one dump of a log, in order.
std::vector<Span> find_ir_modules(std::string_view text, Language language);

/// A manual may quote RUN lines and dumps, but is neither a test nor a log.
inline bool is_manual(std::string_view path) {
  return has_any_suffix(path, {".md", ".rst", ".html"});
}

/// A program may quote IR, and be a test with parts that are IR, but is not IR itself.
inline bool is_program(std::string_view path) {
  return has_any_suffix(path, {".py", ".sh", ".c", ".cpp", ".h"});
}

} // namespace irscan
