// Remembers what LLVM made of the last file, and gives that again if the next one is the same.
#pragma once

#include "engine/jobs.h"
#include "index/document.h"
#include "rules/module.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace irscan {

/// Its methods run their own JobBatch, and what they return lasts until they are called again.
class LastFileCache {
public:
  LastFileCache(const Limits& limits, bool want_facts) : limits_(limits), want_facts_(want_facts) {}

  /// The outcomes of `add_verify_job` for each source.
  std::span<const JobOutcome> verify(std::span<const ModuleSource> sources);
  /// The documents of `disassemble`; `hash` is that of `bytes`.
  std::span<const Document> disassemble(std::string_view path, std::string_view bytes,
                                        uint64_t hash);

private:
  bool rename_documents(std::string_view name);

  const Limits& limits_;
  bool want_facts_;
  std::string sources_key_;
  std::vector<JobOutcome> outcomes_;
  std::optional<uint64_t> disassembled_hash_;
  std::string disassembled_name_;
  std::vector<Document> documents_;
};

} // namespace irscan
