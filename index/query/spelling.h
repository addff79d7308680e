// Names as people type them: with wildcards, or misspelt.
#pragma once

#include "index/query/query.h"

#include <span>
#include <string>
#include <string_view>

namespace irscan {

/// Whether all of `name` matches: `*` stands for any characters, and `?` for one.
bool matches_wildcards(std::string_view pattern, std::string_view name);

/// The one of `names` that `typed` most likely meant; empty when none is near.
std::string_view nearest_name(std::string_view typed, std::span<const std::string_view> names);

/// "unknown opcode 'zxt'; did you mean 'zext'?", or else with `advice` in place of the question.
std::string describe_unknown(std::string_view noun, std::string_view typed,
                             std::span<const std::string_view> names, std::string_view advice = {});

/// The place of the atom's value among a few `names`. Throws QueryError if it is none of them.
size_t choose_name(const Atom& atom, std::string_view noun,
                   std::span<const std::string_view> names);

} // namespace irscan
