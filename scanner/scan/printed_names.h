// LLVM numbers unnamed values and attribute groups anew when it prints them, so `%1` and `#0` under
// a message may be the file's `%10` and `#3`. Laying the printed instruction beside the written one
// tells which is which.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// The instructions among the values that the verifier printed under a message.
std::vector<std::string_view> printed_instructions(std::string_view detail);

class PrintedNames {
public:
  /// `written` starts with the statement at fault, and must outlive this.
  PrintedNames(std::string_view detail, std::string_view written);

  /// The file's name for a printed one such as "%1"; empty if that is not known.
  std::string_view written_name(std::string_view printed) const;

  /// `detail` with the file's names, and with `%?` or `#?` for a number that may be another there.
  std::string rename(std::string_view detail) const;

private:
  llvm::StringMap<std::string_view> written_;
  bool values_differ_ = false;
};

} // namespace irscan
