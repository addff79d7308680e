// Cuts a file into the modules it holds, and puts text together again, keeping each line's number.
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

/// A text with no lines yet that goes by the name and the place of `origin`.
ModuleSource empty_rewrite_of(const ModuleSource& origin);

/// Appends text that all stems from one line of the file.
void append_text(ModuleSource& to, std::string_view text, uint32_t file_line);

void append_source(ModuleSource& to, const ModuleSource& more);

/// Adds to the name of a variant, which reads like a pipeline.
void add_step(std::string& variant, std::string_view step);

} // namespace irscan
