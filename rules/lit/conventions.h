// What a project's lit configuration knows about its tests, and their text does not tell.
#pragma once

#include "index/lex/lit/script.h"
#include "support/paths.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace irscan {

struct Conventions {
  std::vector<std::string> ir_suffixes;    ///< besides those that irscan knows
  std::vector<Substitution> substitutions; ///< the longest name first
  bool runner_reads_checks = false;        ///< in a file that has no RUN lines
  /// Of all that a scan's record of a file depends on; 0 if there is nothing of the kind.
  uint32_t digest = 0;

  bool names_as_ir(std::string_view path) const {
    return std::ranges::any_of(ir_suffixes,
                               [&](std::string_view suffix) { return has_suffix(path, suffix); });
  }
};

inline constinit const Conventions no_conventions;

} // namespace irscan
