// Counts the hits of a pattern by what its names stood for, or by where they lie.
#pragma once

#include "index/match/pattern.h"
#include "index/query/hits.h"
#include "scanner/search/tally.h"

#include <string>
#include <string_view>
#include <vector>

namespace irscan {

class HitCounter {
public:
  /// `keys` is a list such as "%c1,%c2,type". Throws Error for one that `pattern` cannot give.
  HitCounter(std::string_view keys, const Pattern& pattern);

  /// Whether the pattern must have `binds_type` set.
  bool needs_types() const;
  bool needs_places() const;

  void add(const FileHits& hits);
  /// A name holds the value of each key, with ", " between them, and "-" where a hit has none.
  std::vector<Count> counts() const { return tally_.sorted(); }

private:
  std::vector<std::string> keys_;
  Tally tally_;
};

} // namespace irscan
