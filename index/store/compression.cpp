#include "index/store/compression.h"

#include "support/codec.h"

#include <zstd.h>

namespace irscan {

void compress_to(std::string& out, std::string_view bytes) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                  ZSTD_freeCCtx);
  if (!context)
    throw std::bad_alloc();
  const size_t start = out.size();
  out.resize(start + ZSTD_compressBound(bytes.size()));
  const size_t size = ZSTD_compressCCtx(context.get(), &out[start], out.size() - start,
                                        bytes.data(), bytes.size(), 1);
  if (ZSTD_isError(size) != 0)
    throw Error(ZSTD_getErrorName(size));
  out.resize(start + size);
}

Decompressor::Decompressor() : context_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
  if (!context_)
    throw std::bad_alloc();
}

void Decompressor::append_to(std::string& out, std::string_view frame) {
  // A damaged size must not be allocated. A zstd block of at least four bytes gives at most 128 KB.
  const uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size <= frame.size() * (ZSTD_BLOCKSIZE_MAX / 4)) {
    const size_t start = out.size();
    out.resize(start + size);
    if (ZSTD_decompressDCtx(context_.get(), &out[start], size, frame.data(), frame.size()) == size)
      return;
  }
  throw DamagedData("a stored text is damaged");
}

} // namespace irscan
