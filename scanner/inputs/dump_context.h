// Supplies what a dump of functions lacks and -allow-incomplete-ir does not make up.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace irscan {

class DumpContext {
public:
  explicit DumpContext(size_t log_size);

  /// Takes the target and the types of a dump of a whole module, which must outlive this.
  void learn_from(std::string_view module);

  /// One line of definitions, and then `functions` with its debug records blanked, since their
  /// metadata is not there.
  std::string complete(std::string_view functions);

private:
  void add_types(std::string& line, std::vector<std::string_view> names);

  std::vector<std::string_view> target_lines_;
  std::unordered_map<std::string_view, std::string_view> types_; ///< "%T" to its whole definition
  size_t bytes_left_; ///< for definitions, which every dump repeats
};

/// Whether `line` of `module` has a name where only a type can stand, and no such type is defined.
bool uses_undefined_type(std::string_view module, std::string_view line);

} // namespace irscan
