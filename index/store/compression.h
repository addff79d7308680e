// zstd, for what the index keeps compressed.
#pragma once

#include <memory>
#include <string>
#include <string_view>

struct ZSTD_DCtx_s;

namespace irscan {

/// Appends one frame to `out`. Each thread keeps a context for this, so a job must not call it.
void compress_to(std::string& out, std::string_view bytes);

/// Making one takes a good part of the time that a small frame does, so it is worth keeping.
class Decompressor {
public:
  Decompressor();

  /// Appends what one frame holds to `out`. Throws DamagedData.
  void append_to(std::string& out, std::string_view frame);

private:
  std::unique_ptr<ZSTD_DCtx_s, size_t (*)(ZSTD_DCtx_s*)> context_;
};

} // namespace irscan
