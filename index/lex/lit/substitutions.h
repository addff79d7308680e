// lit's substitutions in a RUN line: DEFINE:, %if, and the many spellings of %s, %S and %t.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

class Substitutions {
public:
  /// How deep definitions and %if may nest, and how much text they may add to one test.
  static constexpr int max_depth = 32;
  static constexpr size_t max_growth = size_t{4} << 20;

  /// Takes what follows DEFINE: or REDEFINE:, such as "%{name} = value".
  void define(std::string_view body);

  /// Appends the command to `out`, with a newline. Which features lit will have is not known, so a
  /// command with %if is appended once for each way that it can read. The test's own path becomes
  /// %s, its folder %S and its temporary name %t; names from lit's configuration stay as they are.
  /// False if it is past the limits.
  bool expand(std::string_view command, std::string& out);

private:
  bool substitute(std::string_view text, int depth, std::string& out);

  std::map<std::string, std::string, std::less<>> definitions_;
  size_t growth_ = 0;
};

} // namespace irscan
