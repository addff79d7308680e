// Reads the text of a `.irscan.toml`.
#pragma once

#include "scanner/settings/settings.h"

namespace irscan {

/// Throws Error, with the line, for bad TOML, an unknown key or a value of the wrong kind.
Settings parse_settings(const std::string& path, std::string_view text);

} // namespace irscan
