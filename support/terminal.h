// Writing for people: users' text made harmless, colours, counts and notices.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

namespace irscan {

/// `text` with control characters (but tabs) and bytes that are not UTF-8 written as \xNN, so that
/// a file or its name cannot command a terminal.
std::string printable(std::string_view text);

/// "50,185".
std::string with_commas(uint64_t number);

/// "1 file", "50,185 files".
std::string counted(uint64_t number, std::string_view noun);

/// Where notices and progress go: standard error, or a copy of it if that may be redirected.
extern constinit std::atomic<int> error_descriptor;

/// Prints "irscan: MESSAGE" on standard error, made printable line by line.
void notice(std::string_view message);

/// Escape sequences for each role; all empty when colour is off.
struct Palette {
  std::string_view reset, bold, faint, error, warning, good, path, line_number, hit;

  static Palette make(bool colour);
};

} // namespace irscan
