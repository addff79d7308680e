#include "support/output.h"

#include "support/descriptor.h"
#include "support/error.h"
#include "support/replace_file.h"

#include <cerrno>
#include <fcntl.h>
#include <unistd.h>

namespace irscan {

constexpr size_t buffer_size = 64 << 10;

static Error cannot_write(const std::string& name) {
  return Error(fmt::format("cannot write {}: {}", name, last_error()));
}

Output::Output(const std::string& path, int exit_code)
    : name_("standard output"), exit_code_(exit_code), descriptor_(STDOUT_FILENO) {
  if (path.empty() || path == "-")
    return;
  name_ = path;
  replaced_ = replaceable_file(path);
  descriptor_ =
      replaced_.empty() ? open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666) : -1;
  if (replaced_.empty() ? descriptor_ < 0 : !may_write(replaced_))
    throw cannot_write(name_);
}

Output::~Output() {
  if (descriptor_ >= 0 && descriptor_ != STDOUT_FILENO)
    close(descriptor_);
}

void Output::write(std::string_view text) {
  const bool is_stream = replaced_.empty();
  if (is_stream && buffer_.size() + text.size() > buffer_size)
    flush();
  if (is_stream && text.size() > buffer_size)
    write_through(text);
  else
    buffer_ += text;
}

void Output::flush() {
  if (replaced_.empty()) {
    write_through(buffer_);
    buffer_.clear();
  } else if (!replace_file(replaced_, buffer_)) {
    throw cannot_write(name_);
  }
}

bool Output::is_terminal() const { return isatty(descriptor_) != 0; }

void Output::write_through(std::string_view text) {
  if (write_all(descriptor_, text))
    return;
  if (errno == EPIPE)
    _exit(exit_code_);
  throw cannot_write(name_);
}

} // namespace irscan
