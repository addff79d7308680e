// Finds bitcode by its content, wherever compilers leave it.
#pragma once

#include "rules/module.h"
#include "rules/unverified.h"

#include <string_view>
#include <vector>

namespace irscan {

bool holds_bitcode(std::string_view bytes);

/// Whether a file that starts with `head` may hold any, readable or not.
bool may_hold_bitcode(std::string_view head);

struct BitcodeModules {
  std::vector<ModuleSource> sources; ///< to be read as `opt` reads them
  std::vector<Unverified> unreadable;
};

BitcodeModules open_binary(std::string_view bytes);

/// Just the `sources`.
std::vector<ModuleSource> find_bitcode_modules(std::string_view bytes);

} // namespace irscan
