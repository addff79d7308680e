// Where the LLVMs of one scan judge a module differently.
#pragma once

#include "scanner/scan/scan.h"

#include <string>
#include <vector>

namespace irscan {

/// They agree if they give the same verdict and status. Releases word their messages differently,
/// so those do not count.
inline bool agree(const ModuleResult& one, const ModuleResult& other) {
  return one.verdict == other.verdict && one.status == other.status;
}

struct ComparedModule {
  const ScannedFile* file = nullptr;
  size_t number = 0; ///< among the file's modules

  /// `llvm` is a place in `ScanResult::llvms`.
  const ModuleResult& result(size_t llvm) const { return file->record_of(llvm).modules.at(number); }
  bool is_agreed() const;
};

/// The modules on which the LLVMs differ in one way.
struct Disagreement {
  /// For each LLVM, such as "valid" or "parser/expected-type (expected)".
  std::vector<std::string> outcomes;
  std::vector<ComparedModule> modules;
  bool is_unexpected = false; ///< with some LLVM

  /// Such as "valid with 22; parser/expected-type with 23".
  std::string cause(const ScanResult& scan) const;
};

/// The unexpected ones come first, and then the largest. They point into `scan`.
std::vector<Disagreement> find_disagreements(const ScanResult& scan);

} // namespace irscan
