// File descriptors: owning one, writing to one, and the words for a failed system call.
#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace irscan {

class Descriptor {
public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

private:
  int number_;
};

/// False, with `errno` set, if not all of `bytes` could be written.
bool write_all(int descriptor, std::string_view bytes);

/// A file in memory that holds `bytes`. Throws Error, saying that it cannot hold `what`.
Descriptor file_in_memory(std::string_view bytes, std::string_view what);

/// The system's words for `errno`, such as "permission denied".
std::string last_error();

} // namespace irscan
