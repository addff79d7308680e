// Reads single blocks of an indexed document: from its file, or from the text that the index keeps.
// Reading into one buffer costs less than the page faults of a mapping.
#pragma once

#include "index/query/document_search.h"
#include "index/store/index.h"
#include "support/descriptor.h"

#include <optional>
#include <span>
#include <string>

namespace irscan {

class BlockReader {
public:
  BlockReader(const Index& index, const std::string& absolute, const FileEntry& entry);

  /// False if the file has changed since it was indexed, or is gone.
  explicit operator bool() const { return is_as_indexed_; }

  // The rest throw DamagedData. A `document` is counted within the file.

  std::string_view part(uint32_t document) const;
  Language language(uint32_t document) const;
  bool is_plain(uint32_t document) const;
  std::span<const Block> blocks(uint32_t document) const;

  /// `block` is one of `blocks(document)`. Its text lasts until this thread reads another. Nothing
  /// if the file has shrunk.
  std::optional<Passage> read(uint32_t document, const Block& block) const;

  /// Gives lines of a plain module their places. False if the file has shrunk.
  bool add_places(uint32_t document, std::span<HitLine> lines) const;

private:
  const Segment& segment() const;

  const Index& index_;
  FileEntry entry_;
  Descriptor file_;
  bool is_as_indexed_ = false;
};

} // namespace irscan
