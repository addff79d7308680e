// Reads compressed files, and tar and zip archives, through libarchive. The library is loaded when
// it is first needed, since it and those that it needs would slow every start of irscan.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct archive;

namespace irscan {

enum class Packing : uint8_t { gzip, zstd, xz, bzip2, lz4, tar, zip };

/// Goes by the first bytes, and does not load the library.
std::optional<Packing> packing_of(std::string_view bytes);

constexpr bool has_members(Packing packing) {
  return packing == Packing::tar || packing == Packing::zip;
}

/// Takes off one layer: a compressed tar file has one entry, which is the tar file.
class ArchiveReader {
public:
  /// `bytes` must outlive it. Throws Error if libarchive cannot be loaded or lacks that packing.
  ArchiveReader(std::string_view bytes, Packing packing);

  struct Entry {
    std::string name;
    uint64_t size = 0; ///< as the archive claims it; 0 if it does not
  };
  /// The next regular file. Nothing at the end, or if there is an `error`.
  std::optional<Entry> next();

  /// Appends `count` more bytes of that file, or all that are left. False if there is an `error`.
  bool read(std::string& to, size_t count);

  /// Whether `whole`, the entry as it was read, fits the checksum that ends a gzip file. libarchive
  /// checks those of the other packings, but not that one.
  bool matches_checksum(std::string_view whole) const;

  /// Why the last call failed.
  const std::string& error() const { return error_; }

private:
  void note_error();

  std::string_view gzip_file_; ///< empty for any other packing
  archive* archive_;
  std::unique_ptr<archive, int (*)(archive*)> owner_;
  bool is_open_ = true;
  std::string error_;
};

} // namespace irscan
