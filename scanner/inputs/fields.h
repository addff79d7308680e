// Reads the fields of a binary format without trusting any offset or size.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/LEB128.h>

namespace irscan {

/// Reads numbers and pieces; whatever lies past the end is 0 or empty.
class Fields {
public:
  explicit Fields(llvm::StringRef bytes, bool is_little_endian = true)
      : bytes_(bytes), is_little_endian_(is_little_endian) {}

  uint64_t number(uint64_t offset, unsigned size) const {
    const llvm::StringRef digits = piece(offset, size);
    uint64_t value = 0;
    for (unsigned i = 0; i < size && digits.size() == size; ++i)
      value = value << 8 | uint8_t(digits[is_little_endian_ ? size - 1 - i : i]);
    return value;
  }
  llvm::StringRef piece(uint64_t offset, uint64_t size) const {
    return bytes_.substr(offset, size);
  }
  /// Up to a NUL.
  llvm::StringRef name(uint64_t offset, uint64_t most) const {
    return piece(offset, most).split('\0').first;
  }
  /// Leaves `offset` as it is if there is no whole number.
  uint64_t take_leb128(uint64_t& offset) const {
    const llvm::StringRef rest = bytes_.substr(offset);
    unsigned size = 0;
    const char* error = nullptr;
    const uint64_t value = llvm::decodeULEB128(rest.bytes_begin(), &size, rest.bytes_end(), &error);
    offset += error == nullptr ? size : 0;
    return value;
  }

private:
  llvm::StringRef bytes_;
  bool is_little_endian_;
};

} // namespace irscan
