// Remembers what LLVM made of the last file, and gives that again if the next one is the same.
#pragma once

#include "engine/jobs.h"
#include "rules/module.h"
#include "scanner/inputs/documents.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace irscan {

/// Its methods run their own JobBatch, and what they return lasts until they are called again.
class LastFileCache {
public:
  explicit LastFileCache(const Limits& limits) : limits_(limits) {}

  /// The settled outcome of each source's job. An attachment that has been taken from one does not
  /// come again.
  std::span<JobOutcome> verify(std::span<const ModuleSource> sources,
                               std::span<const VerifyJob> jobs);
  /// What `disassemble` gives; `hash` is that of `bytes`.
  const Disassembly& disassemble(std::string_view path, std::string_view bytes, uint64_t hash,
                                 Readouts& readouts);

private:
  bool rename_documents(std::string_view name);

  const Limits& limits_;
  std::string sources_key_;
  std::vector<JobOutcome> outcomes_;
  std::optional<uint64_t> disassembled_hash_;
  std::string disassembled_name_;
  Disassembly disassembly_;
};

} // namespace irscan
