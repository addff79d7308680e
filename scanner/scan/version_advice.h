// Says when failures may only mean that a tree is judged by the wrong LLVM. What it advises depends
// on the LLVMs that are installed, so none of it is stored.
#pragma once

#include "scanner/scan/scan.h"

#include <string>
#include <vector>

namespace irscan {

/// Gives such failures a hint, and sums them up in `result.version_advice`.
void advise_on_versions(ScanResult& result);

/// The hint for one clue.
std::string version_hint(const VersionClue& clue);

/// A sentence for each LLVM checkout around `roots` whose major version no chosen LLVM has.
std::vector<std::string> checkout_warnings(const std::vector<Root>& roots);

} // namespace irscan
