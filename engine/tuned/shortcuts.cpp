// Faster stand-ins for small functions that LLVM's parser calls all the time. Each gives the result
// of the original, and tests hold it to that.
#include "engine/tuned/hook.h"

#include <llvm/ADT/APFloat.h>

#include <bit>

namespace irscan::tuned {

/// LLVM compares a name with every known one of its length, and most differ at once.
IRSCAN_HOOK(int, bcmp, "bcmp", (const char* left, const char* right, size_t size)) {
  return size != 0 && *left != *right ? 1 : real_bcmp(left, right, size);
}

/// The parser makes a floating-point zero for every operand, by taking its bits apart.
IRSCAN_HOOK(void, make_float, "_ZN4llvm6detail9IEEEFloatC1Ed",
            (llvm::detail::IEEEFloat * self, double value)) {
  if (std::bit_cast<uint64_t>(value) != 0)
    return real_make_float(self, value);
  new (self) llvm::detail::IEEEFloat(llvm::APFloat::IEEEdouble());
}

} // namespace irscan::tuned
