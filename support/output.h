// Where a command's results go.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

namespace irscan {

/// Buffered standard output, or a file. A closed pipe ends the program quietly; any other failure
/// to write throws Error.
///
/// A regular file keeps its old contents until `flush`, which replaces it whole.
class Output {
public:
  /// Standard output when `path` is empty or "-". A command that knows its exit code by now gives
  /// it, so that a closed pipe does not turn a failure into a success.
  explicit Output(const std::string& path = {}, int exit_code = 0);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  void write(std::string_view text);

  template <class... Args>
  void print(fmt::format_string<Args...> format, Args&&... args) {
    write(fmt::format(format, std::forward<Args>(args)...));
  }

  /// Must be called last: the destructor cannot report a failure, so it does not write.
  void flush();

  bool is_terminal() const;

private:
  void write_through(std::string_view text);

  std::string name_;
  int exit_code_;
  int descriptor_;       ///< -1 if there is a file to replace
  std::string replaced_; ///< that file's path, at the end of any links
  std::string buffer_;
};

} // namespace irscan
