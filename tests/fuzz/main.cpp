#include "tests/fuzz/fuzz.h"

#include <cstdint>
#include <cstdio>
#include <cstdlib>

namespace irscan {

void require(bool holds, const char* property) {
  if (holds)
    return;
  std::fprintf(stderr, "It does not hold that %s\n", property);
  std::abort();
}

void touch(std::string_view bytes) {
  [[maybe_unused]] static volatile char last;
  for (const char byte : bytes)
    last = byte;
}

} // namespace irscan

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it by this name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  irscan::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
