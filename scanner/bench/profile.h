// Where the verifier's time goes on a tree.
#pragma once

#include "rules/verifier/family.h"
#include "scanner/bench/constructs.h"
#include "scanner/bench/survey.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace irscan {

/// Both are parts of the whole verification time, from 0 to 1.
struct FamilyShare {
  Family family = Family::other;
  double sampled = 0;
  double estimated = 0; ///< for its checks that LLVM's compiler inlined

  double total() const { return sampled + estimated; }
};

struct SlowPlace {
  std::string module;
  std::string function; ///< empty for the whole module
  double nanoseconds = 0;
};

struct Profile {
  uint64_t modules = 0;
  uint64_t invalid_modules = 0; ///< left out
  double parse_nanoseconds = 0;
  double verify_nanoseconds = 0;
  bool has_symbols = false;
  uint64_t samples = 0;
  std::vector<FamilyShare> families; ///< largest first
  double sampled = 0;                ///< the sums over the families
  double estimated = 0;
  std::vector<SlowPlace> slowest_modules;
  std::vector<SlowPlace> slowest_functions;

  double unattributed() const { return std::max(0.0, 1 - sampled - estimated); }
};

/// The survey must be a sampled one.
Profile make_profile(const Survey& survey, const ConstructKinds& kinds);

} // namespace irscan
