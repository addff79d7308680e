// XXH3, the one hash that irscan stores.
#pragma once

#include <cstdint>
#include <string_view>

namespace irscan {

uint64_t hash_bytes(std::string_view bytes);

} // namespace irscan
