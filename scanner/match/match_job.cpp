#include "scanner/match/match_job.h"

#include "scanner/inputs/documents.h"
#include "scanner/match/matcher.h"
#include "scanner/match/operands.h"
#include "scanner/modules/load.h"
#include "support/paths.h"

#include <llvm/IR/AssemblyAnnotationWriter.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/Support/FormattedStream.h>

namespace irscan {
namespace {

struct Request {
  std::string_view pattern;
  bool ordered = false;
  Reading reading;
  bool is_bitcode = false;
  std::string_view file_name;

  IRSCAN_FIELDS(pattern, ordered, reading, is_bitcode, file_name)
};

/// Notes the line on which each instruction is printed.
struct PrintedLines : llvm::AssemblyAnnotationWriter {
  void emitInstructionAnnot(const llvm::Instruction* instruction,
                            llvm::formatted_raw_ostream& stream) override {
    lines[instruction] = stream.getLine() + 1;
  }

  llvm::DenseMap<const llvm::Instruction*, uint32_t> lines;
};

/// An instruction that an upgrade made from nothing takes the place of the next one in its block.
TextPlace place_in_text(const LoadedModule& loaded, const llvm::Instruction* instruction) {
  for (; instruction != nullptr; instruction = instruction->getNextNode())
    if (const TextPlace place = loaded.place_of(*instruction); place.line != 0)
      return place;
  return {.line = 1};
}

ModuleMatches match_job(const Request& request, std::string_view input) {
  // Bitcode is loaded as for its disassembly, so that the lines are those that searches see.
  using Checks = LoadedModule::Checks;
  const Reading reading = request.is_bitcode ? Reading{} : request.reading;
  const LoadedModule loaded(input, request.is_bitcode, reading,
                            request.is_bitcode ? Checks::debug_info : Checks::none,
                            LoadedModule::Places::find);
  llvm::Module* module = loaded.module();
  if (module == nullptr)
    return {};
  ModuleMatches reply{.parsed = true};
  const auto pattern = decode<Pattern>(request.pattern);
  const std::vector<InstructionMatch> matches = find_matches(*module, pattern, request.ordered);
  if (matches.empty())
    return reply;

  PrintedLines printed;
  if (request.is_bitcode)
    reply.disassembly = print_module(*module, input, std::string(request.file_name), &printed);
  const auto place_of = [&](const llvm::Instruction* instruction) {
    return request.is_bitcode ? TextPlace{printed.lines.lookup(instruction), 0}
                              : place_in_text(loaded, instruction);
  };

  llvm::ModuleSlotTracker slots(module, /*ShouldInitializeAllMetadata=*/false);
  for (const InstructionMatch& match : matches) {
    const llvm::Instruction* root = match.instructions.front();
    const auto [line, column] = place_of(root);
    PlacedMatch& placed = reply.matches.emplace_back(PlacedMatch{line, column});
    for (const llvm::Instruction* related : llvm::drop_begin(match.instructions))
      placed.related_lines.push_back(place_of(related).line);
    for (const auto& [name, value] : match.bindings) {
      // Numbering is slow, and only values without a name need it.
      if (!value->hasName())
        slots.incorporateFunction(*root->getFunction());
      placed.bindings.emplace_back(name, operand_text(*value, slots));
    }
  }
  return reply;
}

} // namespace

void MatchJobs::add(JobBatch& batch, std::string_view path, const ModuleSource& source) const {
  batch.add<match_job>(
      Request{pattern_, ordered_, source.reading, source.is_bitcode, file_name(path)},
      source.bytes(), source.is_bitcode ? Transfer::verbatim : Transfer::without_comments);
}

} // namespace irscan
