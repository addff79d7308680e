// Keeps the names of a file's parts apart, since a report knows a module by its part.
#pragma once

#include <map>
#include <string>

namespace irscan {

class PartNames {
public:
  /// `name` the first time, and then "NAME #2", "NAME #3".
  std::string unique(const std::string& name) {
    const unsigned count = ++counts_[name];
    return count == 1 ? name : name + " #" + std::to_string(count);
  }

private:
  std::map<std::string, unsigned> counts_;
};

} // namespace irscan
