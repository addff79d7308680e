// Finds the release of the LLVM checkout that a file lies in.
#pragma once

#include <map>
#include <string_view>

namespace irscan {

/// It remembers the folders that it has looked in, whose paths must outlive it.
class Checkouts {
public:
  struct Checkout {
    std::string_view folder;
    unsigned major_version = 0; ///< 0 if there is none
  };

  /// `path` is absolute.
  Checkout around(std::string_view path);

private:
  std::map<std::string_view, Checkout> known_;
};

} // namespace irscan
