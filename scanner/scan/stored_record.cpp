#include "scanner/scan/stored_record.h"

#include "support/hash.h"

#include <algorithm>

namespace irscan {

template <class... Values>
static uint32_t key_of(const Values&... values) {
  return hash_bytes((encode(values) + ...)) | 1; // never 0, which stands for "do not recall this"
}

RecordKeeper::RecordKeeper(const ScanOptions& options)
    : options_key_(key_of(options.limits.chosen_llvm().identity, options.verify)),
      limits_key_(key_of(options.limits.timeout_seconds, options.limits.max_size,
                         options.limits.max_memory, options.limits.in_process)),
      minds_limits_(options.write_index && options.retries_limited_modules) {}

std::string RecordKeeper::store(const FileRecord& record) const {
  const bool met_limit = std::ranges::any_of(record.modules, [](const ModuleResult& module) {
    return module.verdict == Verdict::timeout || module.verdict == Verdict::too_large;
  });
  std::string stored =
      encode(std::pair(runs_chosen_engine() ? options_key_ : 0, met_limit ? 0 : limits_key_));
  encode_to(stored, record);
  return stored;
}

std::optional<FileRecord> RecordKeeper::recall(std::string_view stored) const {
  if (stored.empty() || take_varint(stored) != options_key_)
    return std::nullopt;
  if (take_varint(stored) != limits_key_ && minds_limits_)
    return std::nullopt;
  return decode<FileRecord>(stored);
}

} // namespace irscan
