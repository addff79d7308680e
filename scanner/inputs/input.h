// Tells what kind of file some bytes are, and unpacks them if they are an archive.
#pragma once

#include "engine/jobs.h"
#include "index/store/index.h"

#include <memory>
#include <string>
#include <string_view>

namespace irscan {

struct Unpacked;

/// Whether the name alone says that a file is a module, perhaps a compressed one.
bool is_named_as_module(std::string_view path);

/// Whether the name suggests something that may hold IR, such as "a.tar" or "a.ir".
bool is_named_as_package(std::string_view path);

/// Whether there is no NUL near the start.
bool starts_with_text(std::string_view bytes);

FileKind classify_file(std::string_view path, std::string_view bytes);

/// A file, or a member of an archive. It points into the path and the bytes that it was made from.
struct Input {
  std::string_view path;
  std::string_view bytes;
  FileKind kind = FileKind::binary;
  bool is_named = false;                    ///< as a PATH
  std::shared_ptr<const Unpacked> unpacked; ///< for the kind `archive`
  std::string error; ///< why this machine could not unpack it, which is no fault of the file

  /// How many bytes it holds in memory besides `bytes`.
  uint64_t unpacked_size() const;
};

Input open_input(std::string_view path, std::string_view bytes, bool is_named,
                 const Limits& limits);

/// Small archives may hold much, so a batch of files ends once it has unpacked this many bytes.
constexpr uint64_t most_unpacked_in_a_batch = 8 << 20;

} // namespace irscan
