// What to show about the name under the cursor: its definition, or an intrinsic's signature.
#pragma once

#include "scanner/editor/check_options.h"
#include "scanner/editor/names.h"

#include <optional>
#include <string>

namespace irscan {

struct Hover {
  Span span;        ///< of the name
  std::string code; ///< either of the two may be empty
  std::string remark;
};

/// It runs jobs of its own.
std::optional<Hover> hover_at(const BufferNames& names, size_t cursor, const CheckOptions& options);

} // namespace irscan
