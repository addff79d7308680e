// A file's bytes in memory, and the stamp that tells whether they have changed.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

struct stat;

namespace irscan {

struct FileStamp {
  uint64_t size = 0;
  int64_t modified_ns = 0;
  int64_t changed_ns = 0;
  uint64_t inode = 0;

  static FileStamp of(const struct stat& status);
  bool operator==(const FileStamp&) const = default;
};

/// File times advance in ticks. If a file was changed in the same tick as it was read, at
/// `read_at_ns`, a second change in that tick may leave its stamp the same. Such a stamp is "racy",
/// as git calls it, and does not prove that the file is unchanged.
bool is_racy(const FileStamp& stamp, int64_t read_at_ns);

/// The time on the clock that file stamps use.
int64_t wall_clock_ns();

/// Large files are mapped; small ones are read, which costs less than a mapping does.
class FileContents {
public:
  /// How much of a mapped file the caller will touch.
  enum class Access { whole, sparse };

  FileContents() = default;
  /// Never throws and never blocks on a pipe: on failure `error()` says why.
  explicit FileContents(const std::string& path, Access access = Access::whole);
  /// Reads to the end of standard input, or fails once it is longer than `max_size`. Later calls
  /// give the same.
  static FileContents standard_input(uint64_t max_size);

  /// No NUL need follow the last byte.
  std::string_view bytes() const { return {data_.get(), size_}; }
  const FileStamp& stamp() const { return stamp_; }
  const std::string& error() const { return error_; }
  explicit operator bool() const { return error_.empty(); }

  /// Whether the file was cut short under its mapping, so that lost bytes read as zeros.
  /// Ask after the last use of `bytes()`.
  bool shrank() const;
  static constexpr const char* shrank_reason = "it was cut short while being read";

private:
  struct Release {
    size_t mapped_size; ///< 0 if the file was read
    bool is_borrowed;
    void operator()(char* data) const;
  };

  static FileContents read_standard_input(uint64_t max_size);
  void load(int descriptor, Access access);

  std::unique_ptr<char, Release> data_;
  size_t size_ = 0;
  uint64_t mapped_tail_ = 0; ///< the last eight bytes, as they were when the file was mapped
  FileStamp stamp_;
  std::string error_;
};

} // namespace irscan
