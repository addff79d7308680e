// The container of every index file: numbered sections, with a checksum for each page.
//
//   page 0    Header: magic, format version, size, and where each section lies
//   ...       the sections, each starting on a page
//   trailer   XXH3 of each 4 KB page of all the above
//
// A search touches a few pages of a large index and must not pay for hashing the rest, so a page is
// checked when it is first read.
#pragma once

#include "support/codec.h"
#include "support/file_contents.h"

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace irscan {

/// Raise it whenever the layout or the meaning of anything stored in the index changes.
constexpr uint32_t index_format_version = 4;

template <class Array>
std::string_view bytes_of(const Array& array) {
  return {reinterpret_cast<const char*>(array.data()), array.size() * sizeof(array[0])};
}

/// Writes a new file and returns its identity; throws Error, leaving none, if it cannot.
uint64_t write_checked_file(const std::string& path, std::span<const std::string_view> sections);

/// Thread-safe. Throws DamagedData for a file that is missing, damaged or of another version, and
/// for a read past the end of a section.
class CheckedFile {
public:
  explicit CheckedFile(const std::string& path);

  uint64_t size(size_t section) const;
  std::string_view read(size_t section, uint64_t offset, uint64_t size) const;
  std::string_view read(size_t section) const { return read(section, 0, size(section)); }

  template <class T>
  size_t count(size_t section) const {
    return size(section) / sizeof(T);
  }
  template <class T>
  std::span<const T> elements(size_t section, uint64_t first, uint64_t count) const {
    const std::string_view bytes = read(section, first * sizeof(T), count * sizeof(T));
    return {reinterpret_cast<const T*>(bytes.data()), count};
  }
  template <class T>
  const T& element(size_t section, uint64_t number) const {
    return elements<T>(section, number, 1)[0];
  }

  void check_all() const;
  /// A hash of the whole file, by which a manifest knows its segments.
  uint64_t identity() const;
  std::string_view raw_bytes() const { return contents_.bytes(); }

private:
  struct Header;
  friend uint64_t write_checked_file(const std::string&, std::span<const std::string_view>);

  const Header& header() const;
  void check_range(uint64_t offset, uint64_t size) const;
  [[noreturn]] void fail(std::string_view problem) const;

  std::string name_;
  FileContents contents_;
  std::unique_ptr<std::atomic<bool>[]> page_checked_;
};

} // namespace irscan
