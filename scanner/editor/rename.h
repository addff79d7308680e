// Renames a value, label, global, type, metadata node or FileCheck variable.
#pragma once

#include "scanner/editor/buffer.h"
#include "scanner/editor/check_options.h"
#include "scanner/editor/names.h"

#include <string_view>
#include <vector>

namespace irscan {

// Both throw Error with the reason if the name at the cursor cannot be renamed.

/// The part of that name which a user is to edit: all but its sigil.
Span renamable_part(const BufferNames& names, size_t cursor);

struct Renaming {
  std::vector<Replacement> replacements; ///< in order
  std::string warning;                   ///< of the checks that keep the old name, if any do
};

/// `typed` may have the sigil and quotes or not.
Renaming rename_at(const BufferNames& names, size_t cursor, std::string_view typed,
                   const CheckOptions& options);

} // namespace irscan
