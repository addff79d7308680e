#include "support/descriptor.h"

#include <cctype>
#include <cerrno>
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

std::string last_error() {
  std::string words = std::generic_category().message(errno);
  words[0] = static_cast<char>(std::tolower(words[0]));
  return words;
}

} // namespace irscan
