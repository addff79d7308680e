#include "support/output.h"

#include "support/descriptor.h"
#include "support/error.h"

#include <cerrno>
#include <fcntl.h>
#include <unistd.h>

namespace irscan {

constexpr size_t buffer_size = 64 << 10;

Output::Output(const std::string& path) : name_("standard output"), descriptor_(STDOUT_FILENO) {
  if (path.empty() || path == "-")
    return;
  name_ = path;
  descriptor_ = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor_ < 0)
    throw Error(fmt::format("cannot write {}: {}", name_, last_error()));
}

Output::~Output() {
  if (descriptor_ != STDOUT_FILENO)
    close(descriptor_);
}

void Output::write(std::string_view text) {
  if (buffer_.size() + text.size() > buffer_size)
    flush();
  if (text.size() > buffer_size)
    write_through(text);
  else
    buffer_ += text;
}

void Output::flush() {
  write_through(buffer_);
  buffer_.clear();
}

bool Output::is_terminal() const { return isatty(descriptor_) != 0; }

void Output::write_through(std::string_view text) {
  if (write_all(descriptor_, text))
    return;
  if (errno == EPIPE)
    _exit(0);
  throw Error(fmt::format("cannot write {}: {}", name_, last_error()));
}

} // namespace irscan
