#include "scanner/inputs/documents.h"

#include "scanner/inputs/containers.h"
#include "scanner/modules/load.h"
#include "support/paths.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ModuleSummaryIndex.h>

namespace irscan {
namespace {

/// As git and grep decide it.
constexpr size_t bytes_checked_for_nul = 8000;

struct Printed {
  std::string text;
  std::string error;

  IRSCAN_FIELDS(text, error)
};

void print_summary(std::string_view bitcode, const std::string& name, llvm::raw_ostream& stream) {
  const llvm::MemoryBufferRef buffer(bitcode, name);
  const auto info = llvm::expectedToOptional(llvm::getBitcodeLTOInfo(buffer));
  if (info && info->HasSummary)
    if (const auto summary = llvm::expectedToOptional(llvm::getModuleSummaryIndex(buffer)))
      (*summary)->print(stream);
}

Printed disassemble_job(const std::string& name, std::string_view bitcode) {
  const LoadedModule loaded(bitcode, /*is_bitcode=*/true, {}, LoadedModule::Checks::debug_info);
  llvm::Module* module = loaded.module();
  if (!module)
    return {.error = loaded.diagnostics.front().message};
  return {print_module(*module, bitcode, name, nullptr)};
}

} // namespace

std::string print_module(llvm::Module& module, std::string_view bitcode, const std::string& name,
                         llvm::AssemblyAnnotationWriter* observer) {
  module.setModuleIdentifier(name);
  if (module.getSourceFileName().empty())
    module.setSourceFileName(name);
  module.removeDebugIntrinsicDeclarations();

  std::string text;
  llvm::raw_string_ostream stream(text);
  stream.SetBuffered();
  module.print(stream, observer);
  print_summary(bitcode, name, stream);
  stream.SetUnbuffered();
  return text;
}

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
    batch.add<disassemble_job>(std::string(file_name(path)), source.bytes(), Transfer::verbatim);
  const std::vector<JobOutcome> outcomes = batch.run();

  Disassembly disassembly;
  for (size_t i = 0; i < sources.size(); ++i) {
    Printed printed =
        outcomes[i].returned() ? outcomes[i].reply<Printed>() : Printed{.error = outcomes[i].text};
    const std::string& part = sources[i].part;
    if (printed.error.empty())
      disassembly.documents.push_back({part, std::move(printed.text)});
    else if (disassembly.error.empty())
      disassembly.error = part.empty() ? printed.error : part + ": " + printed.error;
  }
  return disassembly;
}

} // namespace irscan
