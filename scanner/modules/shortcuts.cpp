// Faster stand-ins for small library functions on which LLVM's lexer spends a sixth of a scan. Each
// gives the result of the original, and tests hold it to that.
#include "scanner/modules/hook.h"

#include <llvm/ADT/APSInt.h>
#include <llvm/ADT/StringRef.h>

#include <bit>

namespace irscan {

/// The lexer compares each word with every keyword of its length, and most differ at once.
IRSCAN_HOOK(int, bcmp, "bcmp", (const char* left, const char* right, size_t size)) {
  return size != 0 && *left != *right ? 1 : real_bcmp(left, right, size);
}

// The C library looks the locale up for each character. irscan never leaves the "C" locale.

IRSCAN_HOOK(int, isalpha, "isalpha", (int c)) { return static_cast<unsigned>((c | 32) - 'a') < 26; }

IRSCAN_HOOK(int, isalnum, "isalnum", (int c)) {
  return hook_isalpha(c) | static_cast<int>(static_cast<unsigned>(c - '0') < 10);
}

/// LLVM reads every integer with arithmetic of arbitrary width, into the fewest bits that hold it.
IRSCAN_HOOK(void, read_integer, "_ZN4llvm6APSIntC1ENS_9StringRefE",
            (llvm::APSInt * self, llvm::StringRef digits)) {
  constexpr size_t most_digits = 18;
  if (digits.size() > most_digits)
    return real_read_integer(self, digits);
  uint64_t value = 0;
  for (const char digit : digits) {
    if (digit < '0' || digit > '9')
      return real_read_integer(self, digits);
    value = value * 10 + (digit - '0');
  }
  new (self) llvm::APSInt(llvm::APInt(std::bit_width(value | 1), value), /*isUnsigned=*/true);
}

} // namespace irscan
