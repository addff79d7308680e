// Opens the files in which compilers for GPUs keep their devices' code.
#pragma once

#include "rules/unverified.h"
#include "scanner/inputs/packaging.h"

#include <optional>
#include <string_view>
#include <vector>

namespace irscan {

/// Of the files that llvm-offload-binary writes, which fill a section `.llvm.offloading`.
constexpr std::string_view offload_magic = "\x10\xFF\x10\xAD";
/// Of clang-offload-bundler's files. In an object, it starts the name of each target's section.
constexpr std::string_view bundle_magic = "__CLANG_OFFLOAD_BUNDLE__";

/// The image in each of a series of offload binaries, named for its target.
std::vector<Member> offload_images(std::string_view bytes);

std::vector<Member> bundle_entries(std::string_view bytes);

/// What `--offload-compress` makes of a bundle.
struct CompressedBundle {
  std::string_view packed;
  uint64_t unpacked_size = 0;
  bool is_zstd = false; ///< or else zlib
};
std::optional<CompressedBundle> compressed_bundle_in(std::string_view bytes);

/// What `bytes` are, if they may hold IR for a device and irscan cannot read it in place.
std::optional<Unverified> unreadable_device_format(std::string_view bytes);

} // namespace irscan
