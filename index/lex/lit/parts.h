// Finds the files within a test: the parts of `split-file`, and the IR of a .mir file.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace irscan {

/// Both are views of the whole file.
struct SplitPart {
  std::string_view name;
  std::string_view text;
};

/// The parts that `split-file` writes.
std::vector<SplitPart> find_split_parts(std::string_view text);

/// The indented block under `--- |`, if there is one.
std::optional<std::string_view> find_ir_in_mir(std::string_view text);

} // namespace irscan
