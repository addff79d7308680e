// Sets LLVM's -allow-incomplete-ir, which is one variable for the whole process.
#pragma once

#include <mutex>
#include <shared_mutex>

namespace irscan {

/// Every parse of text holds one. With --in-process, a parse that needs the option runs alone.
class IncompleteIrSetting {
public:
  explicit IncompleteIrSetting(bool allow);
  IncompleteIrSetting(const IncompleteIrSetting&) = delete;
  IncompleteIrSetting& operator=(const IncompleteIrSetting&) = delete;
  ~IncompleteIrSetting();

private:
  std::shared_lock<std::shared_mutex> shared_;
  std::unique_lock<std::shared_mutex> exclusive_;
};

} // namespace irscan
