// Tells what kind of file some bytes are, and gives the text of those that hold bitcode.
#pragma once

#include "index/document.h"
#include "index/store/index.h"
#include "scanner/fence/fence.h"

#include <string>
#include <string_view>
#include <vector>

namespace llvm {
class AssemblyAnnotationWriter;
class Module;
} // namespace llvm

namespace irscan {

FileKind classify_file(std::string_view bytes);

struct Disassembly {
  std::vector<Document> documents;
  std::string error; ///< why some module has no document

  IRSCAN_FIELDS(documents, error)
};

/// What `llvm-dis` prints for each module in a file of kind `bitcode`. Runs its own JobBatch.
Disassembly disassemble(std::string_view path, std::string_view bytes, const Limits& limits);

/// The same text for one module, inside a job. It must have been loaded from `bitcode` with the
/// default Reading and `Checks::debug_info`.
std::string print_module(llvm::Module& module, std::string_view bitcode, const std::string& name,
                         llvm::AssemblyAnnotationWriter* observer);

} // namespace irscan
