// The files that the build puts inside the program for `irscan serve`.
#pragma once

#include <optional>
#include <string_view>

namespace irscan {

/// `name` is that of a file in tools/irscan/serve/page/, or "openapi.yaml".
std::optional<std::string_view> embedded_file(std::string_view name);

} // namespace irscan
