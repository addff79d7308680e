// Takes apart the text that LLVM's verifier prints.
#pragma once

#include "engine/jobs.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringMap.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace irscan::any {

/// No more than this is kept of what the verifier prints under one message.
constexpr size_t max_detail_bytes = 16 << 10;

/// `opt` never makes this complaint, since it merges debug types.
constexpr std::string_view unlisted_unit = "DICompileUnit not listed in llvm.dbg.cu";

/// Decides which complaints are kept: the first `max_complaints`, and then the first with each
/// further message, so that the repeats of one fault cannot hide another.
class ComplaintQuota {
public:
  /// Nothing if the next complaint is to be kept. Otherwise the place, among those kept, of the
  /// last one with that message.
  std::optional<size_t> repeat_of(std::string_view message);

private:
  llvm::StringMap<size_t> last_with_;
  size_t kept_ = 0;
};

/// Gives each message with the values below it, as far as the quota allows.
std::vector<Complaint> split_complaints(std::string_view text);

/// A type is printed after a blank and without a newline, so the next message may follow it at
/// once: " i32Function return type does not match...". Returns the size of such types at the start
/// of `line`.
size_t size_of_leading_types(std::string_view line);

/// A complaint's detail, fit to be stored: metadata that has no number is printed as "<0x55d0c8>",
/// which differs from run to run.
std::string tidy_detail(std::string_view detail);

/// Whether a complaint's detail has such as `!7`.
bool names_numbered_metadata(std::string_view detail);

/// `detail` with each such name replaced by what `written_name` gives for it, or by `!?` where that
/// is empty.
std::string renumber_metadata(std::string_view detail,
                              llvm::function_ref<std::string(std::string_view)> written_name);

} // namespace irscan::any
