// What the server knows of a file that the editor has open.
#pragma once

#include "scanner/editor/names.h"
#include "scanner/editor/problems.h"
#include "tools/irscan/lsp/parameters.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace irscan {

class OpenFile {
public:
  /// `item` is the `textDocument` of a `didOpen`.
  explicit OpenFile(Parameter item);
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;

  /// Applies a `didChange`.
  void change(Parameter params);

  const std::string& uri() const { return uri_; }
  int64_t version() const { return version_; }
  const Buffer& buffer() const { return buffer_; }
  /// Resolved when first asked for, so that a keystroke does not pay for it.
  const BufferNames& names();

  uint64_t revision = 0;                        ///< the server's count at its last change
  std::optional<std::vector<Problem>> problems; ///< nothing until this revision has been checked

private:
  std::string uri_;
  int64_t version_;
  Buffer buffer_;
  std::optional<BufferNames> names_;
};

} // namespace irscan
