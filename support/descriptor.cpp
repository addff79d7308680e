#include "support/descriptor.h"

#include "support/error.h"

#include <fmt/format.h>

#include <cctype>
#include <cerrno>
#include <sys/mman.h>
#include <system_error>
#include <unistd.h>

namespace irscan {

Descriptor::~Descriptor() {
  if (number_ >= 0)
    close(number_);
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written >= 0)
      bytes.remove_prefix(written);
    else if (errno != EINTR)
      return false;
  }
  return true;
}

Descriptor file_in_memory(std::string_view bytes, std::string_view what) {
  Descriptor memory(memfd_create("irscan", MFD_CLOEXEC));
  if (!memory || !write_all(memory.get(), bytes))
    throw Error(fmt::format("cannot hold {}: {}", what, last_error()));
  return memory;
}

std::string last_error() {
  std::string words = std::generic_category().message(errno);
  words[0] = static_cast<char>(std::tolower(words[0]));
  return words;
}

} // namespace irscan
