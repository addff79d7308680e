#include "scanner/scan/last_file_cache.h"

#include "scanner/scan/verify_jobs.h"
#include "support/hash.h"
#include "support/paths.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>

namespace irscan {

std::span<JobOutcome> LastFileCache::verify(std::span<const ModuleSource> sources,
                                            std::span<const VerifyJob> jobs) {
  // The same bytes may make other modules under another name.
  std::string key;
  for (const auto& [source, job] : llvm::zip_equal(sources, jobs))
    key += encode(hash_bytes(source.bytes())) + encode(job.form) + encode(job.wants_table);
  if (key == sources_key_)
    return outcomes_;
  JobBatch batch(limits_);
  for (const auto& [source, job] : llvm::zip_equal(sources, jobs))
    batch.add(job, source.bytes(), source.transfer());
  outcomes_ = batch.run();
  settle_verdicts(sources, jobs, outcomes_, limits_);
  sources_key_ = std::move(key);
  return outcomes_;
}

const Disassembly& LastFileCache::disassemble(std::string_view path, std::string_view bytes,
                                              uint64_t hash, Readouts& readouts) {
  if (disassembled_hash_ != hash || !rename_documents(file_name(path))) {
    disassembly_ = {};
    disassembly_ = irscan::disassemble(path, bytes, limits_, &readouts);
  }
  disassembled_hash_ = hash;
  disassembled_name_ = file_name(path);
  return disassembly_;
}

/// A document's first line names its file. False if the name may stand further down too, as it does
/// in a summary and in a module that has no source file name.
bool LastFileCache::rename_documents(std::string_view name) {
  if (name == disassembled_name_)
    return true;
  auto first_line = [](std::string_view of) { return "; ModuleID = '" + std::string(of) + "'\n"; };
  const std::string old_line = first_line(disassembled_name_);
  std::string quoted = "\"";
  llvm::raw_string_ostream stream(quoted);
  llvm::printEscapedString(disassembled_name_, stream);
  quoted += '"';
  auto names_it_once = [&](const Document& document) {
    return document.text.starts_with(old_line) && !contains_text(document.text, quoted);
  };
  if (name.find('\n') != name.npos || !std::ranges::all_of(disassembly_.documents, names_it_once))
    return false;
  for (Document& document : disassembly_.documents)
    document.text.replace(0, old_line.size(), first_line(name));
  return true;
}

} // namespace irscan
