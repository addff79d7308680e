// Reads an index folder: its manifest of roots, folders and files, and the segments that it names.
#pragma once

#include "index/store/checked_file.h"
#include "index/store/root.h"
#include "index/store/segment.h"

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace irscan {

enum class Language : uint8_t;

constexpr uint32_t no_entry = UINT32_MAX;

enum class FileKind : uint8_t {
  text,
  bitcode,   ///< searched through its disassembly
  binary,    ///< has no documents
  too_large, ///< was not read
  archive,   ///< compressed, or a tar or zip file; searched through the members that hold IR
};

/// What the index knows of a file, but for its path and its record.
struct FileEntry {
  FileStamp stamp;
  uint64_t hash = 0;
  uint32_t segment = no_entry;
  uint32_t first_document = 0;
  uint32_t document_count = 0;
  FileKind kind = FileKind::text;
  /// The file changed so shortly before it was read that its stamp may miss another change.
  bool racy = false;
  uint8_t unused = 0;
  Language language{}; ///< of a file of kind `text`
};
static_assert(sizeof(FileEntry) == 56);

/// Every method is thread-safe, and throws DamagedData when it meets damage. Paths are absolute.
class Index {
public:
  /// Null when `folder` holds no manifest. An open index outlives its replacement on disk.
  static std::unique_ptr<Index> open(const std::string& folder);

  const std::vector<IndexRoot>& roots() const { return roots_; }
  /// What `home_of_index` gave when it was written.
  const std::string& home() const { return home_; }
  const std::vector<Segment>& segments() const { return segments_; }
  const std::vector<std::string>& segment_names() const { return segment_names_; }
  /// What the scan stored about the index as a whole.
  std::string_view notes() const;
  /// What the scan stored about LLVM's intrinsics.
  std::string_view intrinsics() const;

  /// Files are numbered in the order of their paths.
  uint32_t file_count() const;
  const FileEntry& file(uint32_t number) const;
  std::string_view path(uint32_t file) const;
  /// What the scan stored about the file; the index does not look inside.
  std::string_view record(uint32_t file) const;
  /// The number of the file at `path`, or `no_entry`.
  uint32_t find_file(std::string_view path) const;
  /// The numbers, from `first` to before `second`, of the file at `path` or the files beneath it.
  std::pair<uint32_t, uint32_t> files_within(std::string_view path) const;
  /// The file that a document belongs to, or `no_entry` once a later scan has replaced it.
  uint32_t file_of(uint32_t segment, uint32_t document) const;

  /// A folder as the last scan listed it.
  struct Folder {
    std::string_view path;
    FileStamp stamp;
    std::string_view listing;
  };
  uint32_t folder_count() const;
  Folder folder(uint32_t number) const;
  uint32_t find_folder(std::string_view path) const;

  /// Checks every byte, as reads otherwise do only for the pages that they touch.
  void check_all() const;
  /// Changes whenever a scan replaces the manifest.
  uint64_t identity() const { return manifest_.identity(); }

private:
  Index(const std::string& folder, const std::string& manifest_path);
  uint32_t first_file_from(std::string_view path) const;

  CheckedFile manifest_;
  std::string home_;
  std::vector<IndexRoot> roots_;
  std::vector<std::string> segment_names_;
  std::vector<Segment> segments_;
  std::vector<uint64_t> first_owner_; ///< by segment, where its documents start among the owners
};

} // namespace irscan
