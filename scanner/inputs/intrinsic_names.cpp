#include "scanner/inputs/intrinsic_names.h"

namespace irscan {
namespace {

/// An LLVM's identity, and its list.
using StoredIntrinsics = std::pair<std::string_view, std::string_view>;

std::string fetch_list(const Limits& limits, const Index* index) {
  try {
    if (index != nullptr)
      if (const auto [llvm, list] = decode<StoredIntrinsics>(index->intrinsics());
          llvm == llvm_identity())
        return std::string(list);
  } catch (const DamagedData&) { // NOLINT(bugprone-empty-catch): the engine has them too
  }
  return ask_llvm(limits, ListIntrinsicsJob{});
}

} // namespace

IntrinsicNames intrinsic_names(const Limits& limits, const Index* index) {
  static const std::string list = fetch_list(limits, index);
  return IntrinsicNames(list);
}

std::string intrinsics_to_store(const Limits& limits, const Index* index) {
  return encode(StoredIntrinsics(llvm_identity(), intrinsic_names(limits, index).list()));
}

} // namespace irscan
