// LLVM turns a double into decimal digits, and digits into a double, with numbers of any length.
// To print one constant it does both, which takes longer than the rest of its line. A module uses
// the same few constants again and again, so the latest answers are remembered.
#include "engine/tuned/hook.h"
#include "engine/tuned/tuned.h"
#include "support/hash.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/SmallVector.h>

#include <array>
#include <bit>

namespace irscan::tuned {
namespace {

struct KnownNumber {
  uint64_t bits = 0;
  std::array<char, 23> digits{};
  uint8_t size = 0; ///< 0 for an empty place

  llvm::StringRef text() const { return {digits.data(), size}; }
  void set(uint64_t value, llvm::StringRef written) {
    if (written.size() > digits.size())
      return;
    bits = value;
    size = std::ranges::copy(written, digits.begin()).out - digits.begin();
  }
};

/// These are too large to give to every thread, so only a worker's jobs use them.
constexpr size_t places = 4096;
constinit std::array<KnownNumber, places> doubles_by_bits{};
constinit std::array<KnownNumber, places> floats_by_bits{};
constinit std::array<KnownNumber, places> doubles_by_text{};

} // namespace

IRSCAN_HOOK(void, float_to_text, "_ZNK4llvm6detail9IEEEFloat8toStringERNS_15SmallVectorImplIcEEjjb",
            (const llvm::detail::IEEEFloat* value, llvm::SmallVectorImpl<char>& text,
             unsigned precision, unsigned padding, bool cuts_zeros)) {
  const auto convert = [&] { real_float_to_text(value, text, precision, padding, cuts_zeros); };
  const bool is_as_in_ir = precision == 6 && padding == 0 && !cuts_zeros && text.empty();
  const bool is_double = &value->getSemantics() == &llvm::APFloat::IEEEdouble();
  const bool is_float = &value->getSemantics() == &llvm::APFloat::IEEEsingle();
  if (!job_memory_is_discarded() || !is_as_in_ir || (!is_double && !is_float))
    return convert();
  const uint64_t bits = value->bitcastToAPInt().getZExtValue();
  KnownNumber& known =
      (is_double ? doubles_by_bits
                 : floats_by_bits)[((bits ^ bits >> 32) * 0x9e3779b97f4a7c15 >> 32) % places];
  if (known.size > 0 && known.bits == bits)
    return text.append(known.text().begin(), known.text().end());
  convert();
  known.set(bits, {text.data(), text.size()});
}

IRSCAN_HOOK(void, float_from_text, "_ZN4llvm7APFloatC1ERKNS_12fltSemanticsENS_9StringRefE",
            (llvm::APFloat * value, const llvm::fltSemantics& semantics, llvm::StringRef text)) {
  if (!job_memory_is_discarded() || &semantics != &llvm::APFloat::IEEEdouble() || text.empty())
    return real_float_from_text(value, semantics, text);
  KnownNumber& known = doubles_by_text[hash_bytes(text) % places];
  if (known.text() == text) {
    new (value) llvm::APFloat(std::bit_cast<double>(known.bits));
    return;
  }
  real_float_from_text(value, semantics, text);
  known.set(value->bitcastToAPInt().getZExtValue(), text);
}

} // namespace irscan::tuned
