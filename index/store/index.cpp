#include "index/store/index.h"

#include "index/store/manifest_format.h"
#include "support/paths.h"

#include <algorithm>
#include <ranges>
#include <sys/stat.h>

namespace irscan {

std::unique_ptr<Index> Index::open(const std::string& folder) {
  const std::string manifest_path = join_path(folder, manifest_name);
  // A scan may replace the manifest, and delete its segments, while they are being opened.
  struct stat before{};
  while (stat(manifest_path.c_str(), &before) == 0) {
    try {
      return std::unique_ptr<Index>(new Index(folder, manifest_path));
    } catch (const DamagedData&) {
      struct stat after{};
      if (stat(manifest_path.c_str(), &after) == 0 && FileStamp::of(after) == FileStamp::of(before))
        throw;
    }
  }
  return nullptr;
}

Index::Index(const std::string& folder, const std::string& manifest_path)
    : manifest_(manifest_path) {
  auto summary = decode<ManifestSummary>(manifest_.read(manifest_section::summary));
  home_ = std::move(summary.home);
  roots_ = std::move(summary.roots);
  uint64_t owners = 0;
  for (SegmentFile& named : summary.segments) {
    const Segment& segment = segments_.emplace_back(join_path(folder, named.name));
    if (segment.file().identity() != named.identity)
      throw DamagedData(named.name + " belongs to another index");
    first_owner_.push_back(owners);
    owners += segment.document_count();
    segment_names_.push_back(std::move(named.name));
  }
}

std::string_view Index::notes() const { return manifest_.read(manifest_section::notes); }

std::string_view Index::intrinsics() const { return manifest_.read(manifest_section::intrinsics); }

uint32_t Index::file_count() const { return manifest_.count<FileEntry>(manifest_section::files); }

const FileEntry& Index::file(uint32_t number) const {
  return manifest_.element<FileEntry>(manifest_section::files, number);
}

std::string_view Index::path(uint32_t file) const {
  const auto ends = manifest_.elements<FileEnds>(manifest_section::file_ends, file, 2);
  return manifest_.read(manifest_section::paths, ends[0].path, ends[1].path - ends[0].path);
}

std::string_view Index::record(uint32_t file) const {
  const auto ends = manifest_.elements<FileEnds>(manifest_section::file_ends, file, 2);
  return manifest_.read(manifest_section::records, ends[0].record, ends[1].record - ends[0].record);
}

uint32_t Index::first_file_from(std::string_view wanted) const {
  const auto files = std::views::iota(0U, file_count());
  return std::ranges::partition_point(files, [&](uint32_t file) { return path(file) < wanted; }) -
         files.begin();
}

uint32_t Index::find_file(std::string_view wanted) const {
  const uint32_t file = first_file_from(wanted);
  return file < file_count() && path(file) == wanted ? file : no_entry;
}

std::pair<uint32_t, uint32_t> Index::files_within(std::string_view wanted) const {
  if (const uint32_t file = find_file(wanted); file != no_entry)
    return {file, file + 1};
  const std::string folder(wanted == "/" ? "" : wanted);
  return {first_file_from(folder + '/'), first_file_from(folder + char{'/' + 1})};
}

uint32_t Index::file_of(uint32_t segment, uint32_t document) const {
  return manifest_.element<uint32_t>(manifest_section::owners, first_owner_[segment] + document);
}

uint32_t Index::folder_count() const {
  return manifest_.count<FolderEntry>(manifest_section::folders);
}

Index::Folder Index::folder(uint32_t number) const {
  const auto& entry = manifest_.element<FolderEntry>(manifest_section::folders, number);
  return {manifest_.read(manifest_section::folder_texts, entry.text_offset, entry.path_size),
          entry.stamp,
          manifest_.read(manifest_section::folder_texts, entry.text_offset + entry.path_size,
                         entry.listing_size)};
}

uint32_t Index::find_folder(std::string_view wanted) const {
  const auto folders = std::views::iota(0U, folder_count());
  const auto found = std::ranges::lower_bound(folders, wanted, {},
                                              [&](uint32_t number) { return folder(number).path; });
  return found != folders.end() && folder(*found).path == wanted ? *found : no_entry;
}

void Index::check_all() const {
  manifest_.check_all();
  for (const Segment& segment : segments_)
    segment.check_all();
}

} // namespace irscan
