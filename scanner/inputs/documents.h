// Tells what kind of file some bytes are, and gives the text of those that hold bitcode.
#pragma once

#include "engine/jobs.h"
#include "index/document.h"
#include "index/store/index.h"

#include <string>
#include <string_view>
#include <vector>

namespace irscan {

FileKind classify_file(std::string_view bytes);

struct Disassembly {
  std::vector<Document> documents;
  std::string error;      ///< why some module has no document
  bool met_limit = false; ///< so another try may give more
};

/// What `llvm-dis` prints for each module in a file of kind `bitcode`. Runs its own JobBatch.
Disassembly disassemble(std::string_view path, std::string_view bytes, const Limits& limits);

} // namespace irscan
