// Searches for modules that trigger the verifier's checks which no test does.
#pragma once

#include "rules/verifier/catalogue.h"
#include "scanner/scan/scan.h"

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace irscan::mutate {

struct FoundTest {
  std::string text; ///< with its RUN line
  Diagnostic error;
  std::string subject; ///< of a crash: the intrinsics and metadata in it, such as "!prof llvm.abs"
  std::vector<uint32_t> sites; ///< those that may have printed it; none for a crash
};

struct CampaignOptions {
  uint32_t seed = 1;
  /// Asked before each round, with the number of tries so far.
  std::function<bool(uint64_t tries)> goes_on;
  /// Called in an order that depends only on the tree, the LLVM and the seed.
  std::function<void(FoundTest)> on_test;
  std::function<void(FoundTest)> on_crash;
};

/// Tries come in rounds of this many.
constexpr uint64_t tries_in_a_round = 4000;

/// Returns the number of tries. Throws Error if the tree has no module to start from.
uint64_t run_campaign(const ScanResult& scan, const ScanOptions& scan_options,
                      const Catalogue& catalogue, const CampaignOptions& options);

} // namespace irscan::mutate
