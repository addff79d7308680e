// Takes what may be IR out of compressed files and tar and zip archives, in memory.
#pragma once

#include "engine/jobs.h"
#include "index/store/index.h"

#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// Goes by the first bytes.
bool is_packed(std::string_view bytes);

/// Whether the name is that of a tar or zip archive, perhaps a compressed one.
bool is_named_as_archive(std::string_view path);

/// "a.ll" for "a.ll.gz".
std::string_view without_compression_suffix(std::string_view path);

/// "a.tar, b.ll" for the part "b.ll" of the part "a.tar". Either may be empty.
std::string part_within(std::string_view outer, std::string_view inner);

struct Unpacked {
  struct File {
    std::string part; ///< empty if it is all that a compressed file holds
    std::string path; ///< its suffix tells what it is, and tests beside it may name it
    std::string bytes;
    FileKind kind = FileKind::binary; ///< never `archive`
  };

  /// A member that could not be unpacked, or the rest of an archive.
  struct Loss {
    enum class Cause : uint8_t { damage, max_size, max_memory, depth };

    Cause cause = Cause::damage;
    std::string part;
    std::string message;
    bool is_ir = false; ///< going by its name, its start, or the members before it
  };

  std::vector<File> files;
  std::vector<Loss> losses;
  uint64_t size = 0; ///< in memory

  /// The first loss, as a sentence that names its part; empty if there is none.
  std::string problem() const;
  /// How an index is to know the file at `path`: as `too_large` if higher limits may show more IR,
  /// and otherwise as `binary` if it showed none.
  FileKind kind(std::string_view path) const;
};

constexpr std::string_view damaged_archive_message = "the archive is cut short or damaged";

/// Unpacks at most `max_size` bytes in all, and holds at most `max_memory`. Throws Error or
/// std::bad_alloc if the machine is at fault.
Unpacked unpack(std::string_view path, std::string_view bytes, const Limits& limits);

} // namespace irscan
