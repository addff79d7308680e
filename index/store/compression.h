// zstd, for what the index keeps compressed.
#pragma once

#include <string>
#include <string_view>

namespace irscan {

/// Appends one frame to `out`. Each thread keeps a context for this, so a job must not call it.
void compress_to(std::string& out, std::string_view bytes);

/// Appends what one frame holds to `out`. Throws DamagedData.
void decompress_to(std::string& out, std::string_view frame);

} // namespace irscan
