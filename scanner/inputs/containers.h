// Finds bitcode by its content, wherever compilers leave it.
#pragma once

#include "rules/module.h"

#include <string_view>
#include <vector>

namespace irscan {

bool holds_bitcode(std::string_view bytes);

/// Every module in a file for which `holds_bitcode` is true, to be read as `opt` reads it.
std::vector<ModuleSource> find_bitcode_modules(std::string_view bytes);

} // namespace irscan
