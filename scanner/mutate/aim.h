// Guesses which features a check of the verifier is about, from the words that it is written in.
#pragma once

#include "rules/verifier/check_sites.h"

#include <llvm/ADT/StringMap.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irscan::mutate {

/// How a feature's name may be spelt in C++ or in prose: "!DISubrange" gives "disubrange", and
/// "llvm.experimental.gc.result" gives "gcresult".
std::string bare_name(std::string_view feature);

/// The bare names that a site mentions, each with how much that says: its `case` most, its
/// function's name less, and its code least.
llvm::StringMap<uint32_t> mentions_in(const CheckSite& site);

struct Aim {
  std::vector<uint32_t> features; ///< places in the list of features
  std::vector<uint64_t> weights;
};

/// One for each site's mentions. A name that many sites mention, such as "type", weighs little.
std::vector<Aim> take_aim(std::span<const llvm::StringMap<uint32_t>> mentions,
                          std::span<const std::string_view> features);

} // namespace irscan::mutate
