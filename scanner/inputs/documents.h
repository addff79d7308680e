// Gives the text that searches see in bitcode and in archives.
#pragma once

#include "index/document.h"
#include "scanner/inputs/input.h"
#include "scanner/inputs/readouts.h"

#include <string>
#include <string_view>
#include <vector>

namespace irscan {

struct Disassembly {
  std::vector<Document> documents;
  std::string error;      ///< why some module has no document
  bool met_limit = false; ///< so another try may give more
};

/// What `llvm-dis` prints for each module in a file of kind `bitcode`. Runs its own JobBatch,
/// for those that have no readout.
Disassembly disassemble(std::string_view path, std::string_view bytes, const Limits& limits,
                        Readouts* readouts = nullptr);

/// The text of each member of an archive, or its disassembly.
Disassembly documents_of(const Unpacked& unpacked, const Limits& limits,
                         Readouts* readouts = nullptr);

/// The table to store for a module with this text or disassembly; empty if the readout has none.
std::string table_for(const Readout& readout, std::string_view text);

} // namespace irscan
