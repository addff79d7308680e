#include "tools/irscan/reports/baseline.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringMap.h>

namespace irscan {

std::vector<std::optional<size_t>> pair_up(const std::vector<Identity>& now,
                                           const std::vector<Identity>& before) {
  const auto key = [](const Identity& entry) { return entry.path + '\0' + entry.within_file; };
  llvm::StringMap<llvm::SmallVector<size_t, 1>> waiting;
  for (size_t i = before.size(); i-- > 0;)
    waiting[key(before[i])].push_back(i);
  std::vector<std::optional<size_t>> partners(now.size());
  for (size_t i = 0; i < now.size(); ++i)
    if (const auto found = waiting.find(key(now[i]));
        found != waiting.end() && !found->second.empty())
      partners[i] = found->second.pop_back_val();
  return partners;
}

} // namespace irscan
