// The layout of the manifest, the one file whose replacement changes an index. It is a CheckedFile
// of these sections:
//
//   summary       an encoded ManifestSummary
//   notes         the scan's own
//   files         a FileEntry for each file, in the order of their paths
//   file_ends     a FileEnds of zeros, then one for each file
//   paths         the files' paths, end to end
//   records       their records, likewise
//   owners        for each document of each segment, the number of its file or `no_entry`
//   folders       a FolderEntry for each folder, in the order of their paths
//   folder_texts  their paths and listings
//   intrinsics    the scan's list of LLVM's intrinsics, so that a search starts no worker
#pragma once

#include "index/store/index.h"
#include "index/store/segment_format.h"

#include <string_view>

namespace irscan {

constexpr std::string_view manifest_name = "manifest";

namespace manifest_section {
enum : size_t {
  summary,
  notes,
  files,
  file_ends,
  paths,
  records,
  owners,
  folders,
  folder_texts,
  intrinsics
};
}

struct ManifestSummary {
  std::string home; ///< see `home_of_index`
  std::vector<IndexRoot> roots;
  std::vector<SegmentFile> segments;

  IRSCAN_FIELDS(home, roots, segments)
};

struct FileEnds {
  uint64_t path = 0;
  uint64_t record = 0;
};
static_assert(sizeof(FileEnds) == 16);

struct FolderEntry {
  FileStamp stamp;
  uint64_t text_offset; ///< of its path, which its listing follows
  uint32_t path_size;
  uint32_t listing_size;
};
static_assert(sizeof(FolderEntry) == 48);

} // namespace irscan
