#include "scanner/inputs/documents.h"

#include "index/match/stored_table.h"
#include "scanner/inputs/containers.h"
#include "scanner/inputs/unpack.h"
#include "scanner/scan/diagnostics.h"
#include "support/paths.h"

#include <llvm/ADT/STLExtras.h>

namespace irscan {

std::string table_for(const Readout& readout, std::string_view text) {
  return readout.table.empty() ? "" : finish_table(decode<DraftTable>(readout.table), text);
}

Disassembly disassemble(std::string_view path, std::string_view bytes, const Limits& limits,
                        Readouts* readouts) {
  const std::vector<ModuleSource> sources = find_bitcode_modules(bytes);
  std::vector<Readout> known;
  JobBatch batch(limits);
  for (const ModuleSource& source : sources)
    if (known.emplace_back(readouts ? readouts->take(source.bytes()) : Readout())
            .disassembly.empty())
      batch.add(PrintJob{.is_bitcode = true, .name = file_name(path)}, source.bytes());
  std::vector<JobOutcome> outcomes = batch.run();

  Disassembly disassembly;
  auto next_outcome = outcomes.begin();
  for (auto [source, readout] : llvm::zip_equal(sources, known)) {
    if (!readout.disassembly.empty()) {
      std::string table = table_for(readout, readout.disassembly);
      disassembly.documents.push_back(
          {source.part, std::move(readout.disassembly), Language::bc, std::move(table)});
      continue;
    }
    JobOutcome& outcome = *next_outcome++;
    const std::optional<Complaint> error = outcome.reply_or_empty<PrintJob>().error;
    if (outcome.returned() && !error) {
      disassembly.documents.push_back({source.part, std::move(outcome.attachment)});
    } else if (disassembly.error.empty() || outcome.met_limit()) {
      disassembly.met_limit |= outcome.met_limit();
      disassembly.error = source.part.empty() ? "" : source.part + ": ";
      disassembly.error += error ? describe(*error, source, limits).message : outcome.text;
    }
  }
  return disassembly;
}

Disassembly documents_of(const Unpacked& unpacked, const Limits& limits, Readouts* readouts) {
  Disassembly all{.error = unpacked.problem()};
  for (const Unpacked::File& file : unpacked.files) {
    if (file.kind == FileKind::text)
      all.documents.push_back({file.part, file.bytes, language_of_text(file.path, file.bytes),
                               readouts ? table_for(readouts->take(file.bytes), file.bytes) : ""});
    if (file.kind != FileKind::bitcode)
      continue;
    Disassembly member = disassemble(file.path, file.bytes, limits, readouts);
    for (Document& document : member.documents) {
      document.part = part_within(file.part, document.part);
      all.documents.push_back(std::move(document));
    }
    all.met_limit |= member.met_limit;
    if (member.met_limit || (all.error.empty() && !member.error.empty()))
      all.error = (file.part.empty() ? "" : file.part + ": ") + member.error;
  }
  return all;
}

} // namespace irscan
