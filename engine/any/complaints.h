// Takes apart the text that LLVM's verifier prints.
#pragma once

#include "engine/jobs.h"

#include <string>
#include <string_view>
#include <vector>

namespace irscan::any {

/// No more than this is kept of what the verifier prints under one message.
constexpr size_t max_detail_bytes = 16 << 10;

/// Gives each message with the values below it, up to `max_complaints`.
std::vector<Complaint> split_complaints(std::string_view text);

/// A type is printed after a blank and without a newline, so the next message may follow it at
/// once: " i32Function return type does not match...". Returns the size of such types at the start
/// of `line`.
size_t size_of_leading_types(std::string_view line);

/// A complaint's detail, fit to be stored: metadata that has no number is printed as "<0x55d0c8>",
/// which differs from run to run.
std::string tidy_detail(std::string_view detail);

} // namespace irscan::any
