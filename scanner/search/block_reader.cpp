#include "scanner/search/block_reader.h"

#include "index/query/hit_places.h"
#include "support/text.h"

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

// A function may start many blocks before its hit. Blocks are read from the last that starts one,
// or else from where the previous hit left off.
bool BlockReader::add_places(uint32_t document, std::span<HitLine> lines) const {
  const std::span<const Block> all = blocks(document);
  size_t unread = 0;
  std::string open; // the function in which the block `unread` starts
  for (size_t number = 0; number < lines.size();) {
    const size_t with_hit =
        std::ranges::upper_bound(all, lines[number].offset, {}, &Block::offset) - all.begin() - 1;
    size_t first = with_hit;
    for (bool defines = false; first > unread && !defines;) {
      const std::optional<Passage> earlier = read(document, all[--first]);
      if (!earlier)
        return false;
      defines = contains_text(earlier->text, "\ndefine ");
    }
    if (first > unread)
      open.clear();
    for (unread = first; unread <= with_hit; ++unread) {
      const std::optional<Passage> passage = read(document, all[unread]);
      if (!passage)
        return false;
      FunctionTracker tracker(passage->text, open);
      const uint64_t end = unread + 1 < all.size() ? all[unread + 1].offset : UINT64_MAX;
      for (; number < lines.size() && lines[number].offset < end; ++number)
        set_place(lines, number,
                  tracker.function_at(std::min(offset_of_hit(lines[number]) - passage->offset,
                                               passage->text.size())),
                  "");
      open = tracker.function_at(passage->text.size());
    }
  }
  return true;
}

} // namespace irscan
