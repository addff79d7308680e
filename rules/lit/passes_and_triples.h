// The passes and triples that a test's RUN lines name, for the query fields pass: and triple:, and
// where a pipeline verifies.
#pragma once

#include "index/lex/lit/script.h"
#include "rules/file_record.h"

namespace irscan {

/// Fills `passes` and `triples`. A pipeline such as `function(loop(licm<allowspeculation>),dce)`
/// names licm and dce; `print<domtree>` and `default<O2>` keep what they are about.
void record_passes_and_triples(const TestScript& script, FileRecord& record);

/// How the pass `verify` runs in a pipeline, if it is there.
std::optional<Verification> find_verify_pass(std::string_view pipeline);

/// Whether a pipeline has no passes but `verify` and those that do nothing.
bool changes_nothing(std::string_view pipeline);

} // namespace irscan
