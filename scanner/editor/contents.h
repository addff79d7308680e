// A buffer's table of contents, which editors call its outline.
#pragma once

#include "scanner/editor/names.h"

#include <cstdint>
#include <string>
#include <vector>

namespace irscan {

struct ContentsEntry {
  enum class Kind : uint8_t { function, block, global, type, metadata };

  std::string name;
  Kind kind = Kind::function;
  Span span;
  Span name_span;                    ///< within `span`
  std::vector<ContentsEntry> blocks; ///< of a function
};

/// Functions with their blocks, globals, types and named metadata, in the order of the text.
std::vector<ContentsEntry> list_contents(const BufferNames& names);

} // namespace irscan
