// The parts of a module's text that LLVM's C interface gives no say in: its target and its summary.
#pragma once

#include "engine/jobs.h"

#include <optional>
#include <string>
#include <string_view>

namespace irscan::any {

/// What the first lines of a text say of its target. LLVM takes such lines nowhere else.
struct TargetLines {
  std::string triple;
  std::string layout;
  size_t end = 0; ///< the offset after the last of them
};

TargetLines read_target_lines(std::string_view text);

/// Nothing if the text has no summary that the tool would read, which only `llvm-as` does.
std::optional<std::string> without_summary(std::string_view text, const Reading& reading);

/// The text with its flag "Debug Info Version" spelt otherwise, so that the reader drops the debug
/// info and verifies nothing.
std::string without_debug_info_version(std::string_view text);

} // namespace irscan::any
