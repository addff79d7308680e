// Fixed work that tells how fast the machine is at this moment.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <unordered_set>
#include <vector>

namespace irscan {

/// It uses nothing of LLVM, so it is the same in every build. But it is the verifier's kind of work
/// (short calls, hash tables, pointers, small strings), so a busy core slows both much alike.
class Yardstick {
public:
  Yardstick();

  /// Takes some tens of microseconds.
  void run();

private:
  std::vector<std::string> names_;
  std::map<std::string, uint32_t> numbers_;
  std::unordered_set<uint32_t> seen_;
};

} // namespace irscan
