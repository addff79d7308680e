// Cuts a feature's use out of its module, so that nearly every edit lands near the feature.
#pragma once

#include "scanner/mutate/features.h"

#include <optional>

namespace irscan::mutate {

/// A valid draft whose focus is the use, or nothing if plain `llvm-as` rejects its module. The use
/// must outlive it. With `keeps_context`, a small function stays whole, and a node stays attached.
std::optional<edit::Draft> make_seed(const FeatureUse& use, bool keeps_context,
                                     const Limits& limits);

struct JoinedSeeds {
  edit::Draft draft;
  std::optional<size_t> other_focus;
};

/// `seed`, and after it what it does not have of `other`. Only `seed` keeps its focus.
JoinedSeeds join_seeds(const edit::Draft& seed, const edit::Draft& other);

} // namespace irscan::mutate
