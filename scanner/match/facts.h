// The facts that a scan records about a module, and those that a pattern needs of one.
//
// A fact is a hash of a statement such as "a zext has an icmp eq for its first operand". A module
// that lacks a fact which a pattern needs cannot match, and is not parsed; a collision only makes
// one more candidate.
#pragma once

#include <cstdint>
#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace irscan {

struct Pattern;

using Fact = uint32_t;

/// Each once, in no order.
std::vector<Fact> facts_of(const llvm::Module& module);

/// A condition on the facts of a file. The default one always holds.
struct FactQuery {
  bool needs_all = true; ///< of `facts` and `parts`; else any one of them will do
  std::vector<Fact> facts;
  std::vector<FactQuery> parts;
};

/// Holds for every module in which the pattern matches, in whichever order.
FactQuery facts_needed(const Pattern& pattern);

} // namespace irscan
