// The passes and triples that a test's RUN lines name, for the query fields pass: and triple:.
#pragma once

#include "index/lex/lit/script.h"
#include "rules/file_record.h"

namespace irscan {

/// Fills `passes` and `triples`. A pipeline such as `function(loop(licm<allowspeculation>),dce)`
/// names licm and dce; `print<domtree>` and `default<O2>` keep what they are about.
void record_passes_and_triples(const TestScript& script, FileRecord& record);

} // namespace irscan
