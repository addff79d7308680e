// The files that a test's commands would have made by now, and what each would hold.
#pragma once

#include "rules/lit/streams.h"

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// What a pipe or a file holds, as far as it is known.
struct Stream {
  Material* material = nullptr;
  const ShellCommand* errors_of = nullptr;
  bool has_output = false;   ///< of `errors_of`, beside its errors
  bool is_assembled = false; ///< the material, as bitcode
};

class Workbench {
public:
  /// Starts `materials` with the whole file, and adds to them all that is made.
  Workbench(std::string_view file_name, std::string_view text, std::deque<Material>& materials);

  /// One spelling for each file: it starts with %S, %t or the like, or with a slash.
  std::string resolve(std::string_view path) const;
  void change_folder(std::string_view path) { folder_ = resolve(path).substr(0, longest_path); }
  bool has_files() const { return !files_.empty(); }

  Stream open(std::string_view path);
  void save(std::string_view path, const Stream& stream);
  Stream make(Material material);

  /// The best that can be said of a tool that cannot be followed: its input, marked as such.
  Stream give_up(Material* input, std::string_view tool);
  Stream concatenate(const std::vector<Stream>& pieces, std::string_view tool);

  int64_t budget; ///< the bytes that may still be read and written

private:
  static constexpr size_t longest_path = 1024; ///< so that a series of `cd` cannot grow it for ever
  std::string_view file_name_;
  std::deque<Material>& materials_;
  std::map<std::string, Stream> files_;
  std::string folder_ = "%T";
};

/// Adds to the name of a variant, which reads like a pipeline.
void add_step(std::string& variant, std::string_view step);

} // namespace irscan
