#include "scanner/inputs/documents.h"

#include "scanner/inputs/containers.h"
#include "scanner/inputs/unpack.h"
#include "scanner/scan/diagnostics.h"
#include "support/paths.h"

namespace irscan {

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

Disassembly documents_of(const Unpacked& unpacked, const Limits& limits) {
  Disassembly all{.error = unpacked.problem()};
  for (const Unpacked::File& file : unpacked.files) {
    if (file.kind == FileKind::text)
      all.documents.push_back({file.part, file.bytes, language_of_text(file.path, file.bytes)});
    if (file.kind != FileKind::bitcode)
      continue;
    Disassembly member = disassemble(file.path, file.bytes, limits);
    for (Document& document : member.documents)
      all.documents.push_back({part_within(file.part, document.part), std::move(document.text)});
    all.met_limit |= member.met_limit;
    if (member.met_limit || (all.error.empty() && !member.error.empty()))
      all.error = (file.part.empty() ? "" : file.part + ": ") + member.error;
  }
  return all;
}

} // namespace irscan
