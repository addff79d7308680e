#include "scanner/inputs/intrinsic_names.h"

#include <map>
#include <mutex>

namespace irscan {
namespace {

/// An LLVM's identity, and its list.
using StoredIntrinsics = std::pair<std::string_view, std::string_view>;

std::string fetch_list(const Limits& limits, const Index* index) {
  try {
    if (index != nullptr)
      if (const auto [llvm, list] = decode<StoredIntrinsics>(index->intrinsics());
          llvm == limits.chosen_llvm().identity)
        return std::string(list);
  } catch (const DamagedData&) { // NOLINT(bugprone-empty-catch): the engine has them too
  }
  return ask_llvm(limits, ListIntrinsicsJob{});
}

} // namespace

IntrinsicNames intrinsic_names(const Limits& limits, const Index* index) {
  static std::mutex mutex;
  static std::map<const Llvm*, std::string> lists;
  const std::scoped_lock lock(mutex);
  std::string& list = lists[&limits.chosen_llvm()];
  if (list.empty())
    list = fetch_list(limits, index);
  return IntrinsicNames(list);
}

std::string intrinsics_to_store(const Limits& limits, const Index* index) {
  return encode(
      StoredIntrinsics(limits.chosen_llvm().identity, intrinsic_names(limits, index).list()));
}

} // namespace irscan
