// Reads the checks out of LLVM's Verifier.cpp, of any version.
#pragma once

#include "index/lex/intrinsics.h"
#include "rules/verifier/family.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// Stands in a site's message for text that is only known when the check fails.
constexpr std::string_view message_gap = "…";

/// One use of Check, CheckDI, Assert, CheckFailed or the like.
struct CheckSite {
  uint32_t line = 0;
  std::string function; ///< such as "Verifier::visitIntrinsicCall"
  std::string message;  ///< with `message_gap` for the parts that vary
  /// The intrinsics ("llvm.masked.load") or opcodes ("fadd") whose `case` it stands under.
  std::vector<std::string> cases;
  Family family = Family::other;
  std::string code; ///< its lines as they are written
  std::string file; ///< the path of its source, which the caller fills in
};

/// In the order of their lines. Any text will do: what is not a verifier has no sites.
/// `intrinsics` tells how IR spells a `case` such as `Intrinsic::vastart`.
std::vector<CheckSite> read_check_sites(std::string_view source, IntrinsicNames intrinsics = {});

} // namespace irscan
