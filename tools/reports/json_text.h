// Pieces of JSON, for the reports that are too long to write through llvm::json::OStream.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace irscan {

/// Bytes that are not UTF-8 become U+FFFD.
std::string as_utf8(std::string_view text);

void append_json_string(std::string& out, std::string_view text);

/// `null` for an empty string.
void append_json_or_null(std::string& out, std::string_view text);

/// `null` for 0, as for a line or column that is unknown.
void append_json_or_null(std::string& out, uint32_t number);

/// The brace and the members that every report starts with, without a comma after the last.
std::string json_report_start();

} // namespace irscan
