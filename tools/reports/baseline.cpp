#include "tools/reports/baseline.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringMap.h>

namespace irscan {

std::vector<std::optional<size_t>> pair_up(const std::vector<Identity>& now,
                                           const std::vector<Identity>& before) {
  std::vector<std::optional<size_t>> partners(now.size());
  std::vector<bool> is_taken(before.size());
  for (const auto place : {&Identity::path, &Identity::below_root}) {
    const auto key = [&](const Identity& entry) { return entry.*place + '\0' + entry.within_file; };
    llvm::StringMap<llvm::SmallVector<size_t, 1>> waiting;
    for (size_t i = before.size(); i-- > 0;)
      if (!is_taken[i])
        waiting[key(before[i])].push_back(i);
    for (size_t i = 0; i < now.size(); ++i) {
      const auto found = partners[i] ? waiting.end() : waiting.find(key(now[i]));
      if (found == waiting.end() || found->second.empty())
        continue;
      const size_t partner = found->second.pop_back_val();
      partners[i] = partner;
      is_taken[partner] = true;
    }
  }
  return partners;
}

} // namespace irscan
