// Tells from a sampled stack which family of rules was being checked.
#pragma once

#include "engine/jobs.h"
#include "rules/verifier/family.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace irscan {

struct Attribution {
  bool in_verifier = false; ///< false for the moments between setting the timer and verifying
  /// None if the stack shows only the verifier's loops, into which many checks are inlined.
  std::optional<Family> family;
};

/// Reads this program's own symbol table. If it was stripped, nothing is in the verifier.
class Attributor {
public:
  Attributor();

  bool has_symbols() const { return !functions_.empty(); }
  Attribution attribute(const Stack& stack) const;

private:
  struct Function {
    uint64_t begin = 0;
    uint64_t end = 0;
    bool is_verifier = false; ///< else it is a part of LLVM that serves one family alone
    std::optional<Family> family;
  };

  const Function* function_at(uint64_t address) const;

  std::vector<Function> functions_; ///< by address
};

} // namespace irscan
