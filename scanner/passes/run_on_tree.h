// `irscan --passes`: runs a pipeline on every valid module of a finished scan.
#pragma once

#include "scanner/passes/pipeline.h"
#include "scanner/scan/scan.h"

#include <span>

namespace irscan {

/// There is a pipeline for each of the scan's LLVMs. Failures take the place of those modules'
/// results in `scan`, and never reach the index.
void run_on_tree(std::span<const Pipeline> pipelines, ScanResult& scan, const ScanOptions& options);

/// The command that reduces the failure of one of a file's modules, without the flag for passes.
std::string reduce_invocation(const ScanResult& scan, const ScannedFile& file,
                              const ModuleResult& module, const Llvm& llvm);

} // namespace irscan
