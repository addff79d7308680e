// The data layouts of a loaded LLVM's triples, which `opt` and `llc` give to modules.
#pragma once

#include "engine/any/symbols.h"

#include <string>

namespace irscan::any {

/// Gives nothing for a triple that has no layout.
using LayoutFinder = std::string (*)(const std::string& triple);

// The C interface has nothing for `llvm::Triple(std::string&&)` and its `computeDataLayout`. These
// names spell out the types, so a release that changes either has no such symbol.
constexpr const char* make_triple_symbol =
    "_ZN4llvm6TripleC1EONSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE";
constexpr const char* compute_layout_symbol =
    "_ZNK4llvm6Triple17computeDataLayoutB5cxx11ENS_9StringRefE";

/// A target aborts on an object format that it cannot write, which is no module's fault. Of such a
/// triple, only the architecture is left.
std::string as_targets_take_it(const std::string& triple);

/// The best way that these libraries offer. `builtin` stands in for the targets that they lack.
LayoutFinder find_layouts(Libraries libraries, LayoutFinder builtin);

} // namespace irscan::any
