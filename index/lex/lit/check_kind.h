// The kinds of FileCheck directive.
#pragma once

#include <cstdint>

namespace irscan {

enum class CheckKind : uint8_t { plain, next, same, negative, dag, label, empty, count };

} // namespace irscan
