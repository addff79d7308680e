// Pieces of JSON, for the reports that are too long to write through llvm::json::OStream.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace irscan {

struct SkippedFile;
struct Workspace;

/// Raised only when a member of a report changes its meaning; new members leave it as it is.
constexpr uint32_t report_schema = 1;

/// Bytes that are not UTF-8 become U+FFFD.
std::string as_utf8(std::string_view text);

void append_json_string(std::string& out, std::string_view text);

/// `null` for an empty string.
void append_json_or_null(std::string& out, std::string_view text);

/// `null` for 0, as for a line or column that is unknown.
void append_json_or_null(std::string& out, uint32_t number);

/// An array, with `append(item)` for each item and `separator` between them.
template <class Items, class Append>
void append_json_list(std::string& out, const Items& items, std::string_view separator,
                      Append append) {
  out += '[';
  std::string_view before;
  for (const auto& item : items) {
    out += std::exchange(before, separator);
    append(item);
  }
  out += ']';
}

/// The brace and the members that every report starts with, without a comma after the last.
std::string json_report_start();

/// Each of these adds a comma and then its member.
void append_roots_member(std::string& out, const Workspace& workspace);
void append_skipped_member(std::string& out, const std::vector<SkippedFile>& skipped);

} // namespace irscan
