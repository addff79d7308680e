// Finds, for each thing that IR can be made of, the smallest valid modules of a tree that have it.
// Such a thing is a feature: an opcode, intrinsic, attribute, kind of node, field or attachment.
#pragma once

#include "index/lex/intrinsics.h"
#include "scanner/edit/draft.h"
#include "scanner/scan/scan.h"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace irscan::mutate {

struct FeatureUse {
  std::shared_ptr<const std::string> module; ///< as a draft prints it
  edit::Statement statement;                 ///< the first there that has the feature
  uint32_t place = 0;                        ///< of that statement
  uint32_t file = 0;
};

struct Feature {
  std::string
      name; ///< such as "load", "llvm.memcpy", "!DISubrange", "!DISubrange count:" or "\"deopt\""
  std::vector<FeatureUse> uses; ///< the smallest module first
};

/// Calls `visit` with each, perhaps more than once. The strings of fields and arrays are none.
void for_each_feature(const edit::Statement& statement, const IntrinsicNames& intrinsics,
                      const std::function<void(std::string_view)>& visit);

/// In the order of their names. `is_wanted` may be called from any thread.
std::vector<Feature> find_features(const ScanResult& scan, const ScanOptions& options,
                                   const IntrinsicNames& intrinsics,
                                   const std::function<bool(std::string_view)>& is_wanted);

} // namespace irscan::mutate
