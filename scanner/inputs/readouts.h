// What LLVM has given for the index while it verified a file's modules, which spares reading them
// again.
#pragma once

#include <deque>
#include <string>
#include <string_view>

namespace irscan {

struct Readout {
  std::string_view module; ///< its bytes
  std::string disassembly; ///< empty if there is none
  std::string table;       ///< an encoded DraftTable, likewise
};

class Readouts {
public:
  void add(Readout readout) { waiting_.push_back(std::move(readout)); }

  /// Modules must be asked for in the order in which they were added. An empty one if `module` is
  /// not the next.
  Readout take(std::string_view module) {
    Readout found;
    if (!waiting_.empty() && is_same(waiting_.front().module, module)) {
      found = std::move(waiting_.front());
      waiting_.pop_front();
    }
    return found;
  }

private:
  /// Mostly they lie in the same place, and need not be compared.
  static bool is_same(std::string_view a, std::string_view b) {
    return a.size() == b.size() && (a.data() == b.data() || a == b);
  }

  std::deque<Readout> waiting_;
};

} // namespace irscan
