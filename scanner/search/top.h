// Counts the intrinsics, opcodes, types, passes or triples in the files of a query.
#pragma once

#include "scanner/search/search.h"
#include "scanner/search/tally.h"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace irscan {

enum class TopSubject : uint8_t { intrinsic, op, type, pass, triple };
constexpr std::array<std::string_view, 5> top_subject_names = {"intrinsic", "op", "type", "pass",
                                                               "triple"};

constexpr bool needs_findings(TopSubject subject) { return subject >= TopSubject::pass; }

struct TopResult {
  std::vector<Count> counts; ///< the largest first, and then by name
  SearchTotals totals;
  std::vector<std::string> notices;
};

/// `Query()` means every file. Passes and triples count once a file. Throws QueryError.
TopResult count_top(TopSubject subject, const Query& query, Workspace workspace,
                    SearchOptions options);

/// The opcodes, or the intrinsics of the linked LLVM, that `counts` lacks.
std::vector<Count> find_unused(TopSubject subject, const std::vector<Count>& counts);

} // namespace irscan
