// Cuts a file into the modules that it holds, and joins pieces of text. Each line of a result knows
// the line of the real file that it came from, which is where its diagnostics are reported.
#pragma once

#include "rules/module.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// The parts that `split-file` writes, each with its name in `part`.
std::vector<ModuleSource> split_into_parts(const ModuleSource& whole);

/// The chunks between lines with `// -----`, as `-split-input-file` makes them: "chunk 1" and so
/// on.
std::vector<ModuleSource> split_into_chunks(const ModuleSource& whole);

/// The IR of a .mir file, which is the indented block under `--- |`, if it has one.
std::optional<ModuleSource> ir_of_mir(const ModuleSource& mir);

/// An empty text to append to, with the part, variant and place in the file of `origin`.
ModuleSource empty_rewrite_of(const ModuleSource& origin);

/// Appends text that all comes from one line of the file.
void append_text(ModuleSource& to, std::string_view text, uint32_t file_line);

void append_source(ModuleSource& to, const ModuleSource& more);

/// Adds to the name of a variant, which reads like a pipeline: "sed s/TY/i8/ | cat b.ll".
void add_step(std::string& variant, std::string_view step);

} // namespace irscan
