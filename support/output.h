// Where a command's results go.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

namespace irscan {

/// Buffered standard output, or a file. A closed pipe ends the program quietly; any other failure
/// to write throws Error.
class Output {
public:
  /// Standard output when `path` is empty or "-".
  explicit Output(const std::string& path = {});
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
  int descriptor_;
  std::string buffer_;
};

} // namespace irscan
