// The layouts are those of llvm/Object/OffloadBinary.h and OffloadBundle.h. LLVM's own readers
// trust the offsets in a file, and so may not run outside a worker.
#include "scanner/inputs/offloading.h"

#include "scanner/inputs/fields.h"
#include "support/text.h"

namespace irscan {
namespace {

constexpr uint64_t longest_target_name = 256;
constexpr std::string_view compressed_bundle_magic = "CCOB";

bool is_known_offload_binary(std::string_view bytes) {
  return bytes.starts_with(offload_magic) && Fields(bytes).number(4, 4) == 1;
}

/// "amdgcn-amd-amdhsa-gfx90a", from the pairs of strings that describe an image.
std::string target_of(const Fields& binary, uint64_t entry) {
  constexpr uint64_t most_strings = 16;
  std::string triple = "device";
  std::string processor;
  const uint64_t strings = binary.number(entry + 8, 8);
  for (uint64_t i = 0; i < std::min(binary.number(entry + 16, 8), most_strings); ++i) {
    const auto string_at = [&](uint64_t field) {
      return binary.name(binary.number(strings + 16 * i + field, 8), longest_target_name);
    };
    if (string_at(0) == "triple")
      triple = string_at(8);
    else if (string_at(0) == "arch")
      processor = string_at(8);
  }
  return processor.empty() ? triple : triple + '-' + processor;
}

} // namespace

std::vector<Member> offload_images(std::string_view bytes) {
  constexpr uint64_t header_size = 32;
  std::vector<Member> images;
  // A linker joins the sections of its inputs, with zeros between them.
  for (llvm::StringRef rest = bytes; !(rest = rest.ltrim('\0')).empty();) {
    const uint64_t size = Fields(rest).number(8, 8);
    if (!is_known_offload_binary(rest) || size < header_size) {
      const bool is_of_another_version = rest.starts_with(offload_magic) && size >= header_size;
      images.push_back({"the rest", rest, /*is_broken_off=*/!is_of_another_version});
      break;
    }
    const Fields binary(rest.take_front(size));
    const uint64_t entry = binary.number(16, 8);
    const uint64_t image_size = binary.number(entry + 32, 8);
    const llvm::StringRef image = binary.piece(binary.number(entry + 24, 8), image_size);
    images.push_back(
        {target_of(binary, entry), image, size > rest.size() || image.size() < image_size});
    rest = rest.substr(size);
  }
  return images;
}

std::vector<Member> bundle_entries(std::string_view bytes) {
  const Fields file(bytes);
  std::vector<Member> entries;
  uint64_t at = bundle_magic.size() + 8;
  while (entries.size() < file.number(bundle_magic.size(), 8)) {
    const uint64_t size = file.number(at + 8, 8);
    const llvm::StringRef contents = file.piece(file.number(at, 8), size);
    const llvm::StringRef target = file.piece(at + 24, file.number(at + 16, 8));
    if (target.empty()) {
      entries.push_back({.name = "the rest", .is_broken_off = true});
      break;
    }
    entries.push_back(
        {target.take_front(longest_target_name).str(), contents, contents.size() < size});
    at += 24 + target.size();
  }
  return entries;
}

std::optional<CompressedBundle> compressed_bundle_in(std::string_view bytes) {
  if (!bytes.starts_with(compressed_bundle_magic))
    return std::nullopt;
  const Fields file(bytes);
  const uint64_t version = file.number(4, 2);
  const uint64_t method = file.number(6, 2);
  if (version < 1 || version > 3 || method > 1)
    return std::nullopt;
  // Version 2 put the size of the whole before that of the contents, and 3 widened both.
  const unsigned word = version == 3 ? 8 : 4;
  const uint64_t size_field = version == 1 ? 8 : 8 + word;
  const uint64_t whole_size = version == 1 ? bytes.size() : file.number(8, word);
  constexpr uint64_t hash_size = 8;
  return CompressedBundle{file.piece(0, whole_size).substr(size_field + word + hash_size),
                          file.number(size_field, word), method == 1};
}

std::optional<Unverified> unreadable_device_format(std::string_view bytes) {
  // DXIL and Metal's AIR are bitcode of old or changed LLVMs, with rules of their own.
  if (bytes.starts_with("DXBC") && contains_text(bytes, "BC\xC0\xDE"))
    return Unverified::dx_container;
  if (bytes.starts_with("MTLB") && contains_text(bytes, "BC\xC0\xDE"))
    return Unverified::metal_library;
  if (bytes.starts_with(compressed_bundle_magic) ||
      (bytes.starts_with(offload_magic) && !is_known_offload_binary(bytes)))
    return Unverified::device_code;
  return std::nullopt;
}

} // namespace irscan
