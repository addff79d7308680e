// Makes a library that workers can load out of a build that has only static ones.
#pragma once

#include "engine/choice/find.h"

#include <string>

namespace irscan {

/// Replaces `output` by a rename. Throws Error, with the linker's words, if it fails.
void link_archives(const FoundLlvm& found, const std::string& output);

} // namespace irscan
