#include "scanner/inputs/documents.h"

#include "scanner/inputs/containers.h"
#include "scanner/scan/diagnostics.h"
#include "support/paths.h"

namespace irscan {
namespace {

/// As git and grep decide it.
constexpr size_t bytes_checked_for_nul = 8000;

} // namespace

FileKind classify_file(std::string_view bytes) {
  if (holds_bitcode(bytes))
    return FileKind::bitcode;
  const bool has_nul = bytes.substr(0, bytes_checked_for_nul).find('\0') != std::string_view::npos;
  return has_nul ? FileKind::binary : FileKind::text;
}

Disassembly disassemble(std::string_view path, std::string_view bytes, const Limits& limits) {
  const std::vector<ModuleSource> sources = find_bitcode_modules(bytes);
  JobBatch batch(limits);
  for (const ModuleSource& source : sources)
    batch.add(PrintJob{.is_bitcode = true, .name = file_name(path)}, source.bytes());
  const std::vector<JobOutcome> outcomes = batch.run();

  Disassembly disassembly;
  for (size_t i = 0; i < sources.size(); ++i) {
    auto printed = outcomes[i].reply_or_empty<PrintJob>();
    const std::string& part = sources[i].part;
    if (outcomes[i].returned() && !printed.error) {
      disassembly.documents.push_back({part, std::move(printed.text)});
    } else if (disassembly.error.empty() || outcomes[i].met_limit()) {
      disassembly.met_limit |= outcomes[i].met_limit();
      disassembly.error = part.empty() ? "" : part + ": ";
      disassembly.error +=
          printed.error ? describe(*printed.error, sources[i], limits).message : outcomes[i].text;
    }
  }
  return disassembly;
}

} // namespace irscan
