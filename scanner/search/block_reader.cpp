#include "scanner/search/block_reader.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace irscan {

BlockReader::BlockReader(const Index& index, const std::string& absolute, const FileEntry& entry)
    : index_(index), entry_(entry),
      file_(open(absolute.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY)) {
  struct stat status{};
  is_as_indexed_ =
      file_ && fstat(file_.get(), &status) == 0 && FileStamp::of(status) == entry.stamp;
}

const Segment& BlockReader::segment() const {
  if (entry_.segment >= index_.segments().size())
    throw DamagedData("a file lies in no segment");
  return index_.segments()[entry_.segment];
}

std::string_view BlockReader::part(uint32_t document) const {
  return entry_.kind == FileKind::text ? "" : segment().part(entry_.first_document + document);
}

Language BlockReader::language(uint32_t document) const {
  return entry_.kind == FileKind::text ? entry_.language
                                       : segment().language(entry_.first_document + document);
}

bool BlockReader::is_plain(uint32_t document) const {
  return segment().is_plain(entry_.first_document + document);
}

std::span<const Block> BlockReader::blocks(uint32_t document) const {
  return segment().blocks_of(entry_.first_document + document);
}

std::optional<Passage> BlockReader::read(uint32_t document, const Block& block) const {
  thread_local std::string buffer;
  // One line may be a whole block of any size, which is not worth keeping room for.
  constexpr size_t most_kept = 1 << 20;
  if (buffer.size() > most_kept)
    std::string().swap(buffer);
  if (entry_.kind != FileKind::text) {
    buffer.clear();
    segment().append_stored_block(buffer, entry_.first_document + document,
                                  &block - blocks(document).data());
    return Passage{buffer, block.first_line, block.offset};
  }
  if (block.size > entry_.stamp.size)
    throw DamagedData("a block is larger than its file");
  buffer.resize(std::max<size_t>(buffer.size(), block.size));
  if (pread(file_.get(), buffer.data(), block.size, off_t(block.offset)) != ssize_t(block.size))
    return std::nullopt;
  return Passage{{buffer.data(), block.size}, block.first_line, block.offset};
}

} // namespace irscan
