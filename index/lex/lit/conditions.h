// The conditions of XFAIL:, REQUIRES:, UNSUPPORTED: and %if.
#pragma once

#include <optional>
#include <string_view>

namespace irscan {

/// The value of a condition such as `true || system-windows`, if it is the same on every machine.
/// Lit's configuration chooses the features, so any name but `true` and `false` may go either way.
std::optional<bool> value_of_condition(std::string_view condition);

} // namespace irscan
