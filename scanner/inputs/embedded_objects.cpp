// The modules of a file must be known before any job runs, so this reads just the module's
// constants with LLVM's reader of bitstreams. That builds no IR, and reports damage as an error.
#include "scanner/inputs/embedded_objects.h"

#include "scanner/inputs/offloading.h"
#include "support/text.h"

#include <llvm/Bitcode/LLVMBitCodes.h>
#include <llvm/Bitstream/BitstreamReader.h>

namespace irscan {
namespace {

/// Stops at the first damage, which LLVM will report when it reads the module.
void read_constant_strings(llvm::BitstreamCursor& cursor, std::vector<std::string>& found) {
  using Entry = llvm::BitstreamEntry;
  namespace bitc = llvm::bitc;
  std::optional<llvm::BitstreamBlockInfo> block_info;
  llvm::SmallVector<uint64_t> fields;
  // A field that its abbreviation fixes takes no bits, so a small file could have trillions.
  uint64_t fields_left = 8 * cursor.SizeInBytes();
  // It goes from the top into the module's block, and from there into that of its constants.
  for (int depth = 0; !cursor.AtEndOfStream();) {
    const std::optional<Entry> entry = llvm::expectedToOptional(cursor.advance());
    if (!entry || entry->Kind == Entry::Error || entry->Kind == Entry::EndBlock)
      return;
    if (entry->Kind == Entry::Record) {
      fields.clear();
      const auto code = llvm::expectedToOptional(cursor.readRecord(entry->ID, fields));
      if (!code || fields.size() > fields_left)
        return;
      fields_left -= fields.size();
      if (depth < 2 || (*code != bitc::CST_CODE_STRING && *code != bitc::CST_CODE_CSTRING))
        continue;
      if (std::string bytes(fields.begin(), fields.end()); bytes.starts_with(offload_magic))
        found.push_back(std::move(bytes));
    } else if (entry->ID == bitc::BLOCKINFO_BLOCK_ID && !block_info) {
      block_info = llvm::expectedToOptional(cursor.ReadBlockInfoBlock()).value_or(std::nullopt);
      if (!block_info)
        return;
      cursor.setBlockInfo(&*block_info);
    } else if (depth < 2 &&
               entry->ID == (depth == 0 ? bitc::MODULE_BLOCK_ID : bitc::CONSTANTS_BLOCK_ID)) {
      ++depth;
      if (llvm::errorToBool(cursor.EnterSubBlock(entry->ID)))
        return;
    } else if (llvm::errorToBool(cursor.SkipBlock())) {
      return;
    }
  }
}

} // namespace

std::vector<std::string> embedded_offload_binaries(std::string_view bitcode) {
  constexpr size_t magic_size = 4;
  std::vector<std::string> found;
  // The names of globals lie in the file as plain bytes, so few modules need reading.
  if (contains_text(bitcode, "llvm.embedded.object")) {
    llvm::BitstreamCursor cursor(llvm::StringRef(bitcode).substr(magic_size));
    read_constant_strings(cursor, found);
  }
  return found;
}

bool embeds_offload_binary(std::string_view text) {
  return text.starts_with("; ModuleID = ") &&
         contains_text(text.substr(0, find_text(text, "\ndefine ")),
                       R"(", section ".llvm.offloading")");
}

} // namespace irscan
