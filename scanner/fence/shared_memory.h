// Memory that a thread shares with its worker.
#pragma once

#include <cstddef>
#include <memory>

namespace irscan {

/// System V memory: unlike a memfd it is no file, so a limit on file size does not apply to it. It
/// is marked for removal at once, and goes with the last process that has it.
class SharedMemory {
public:
  SharedMemory() = default;
  /// Both leave it empty, with `errno` set, when they fail.
  static SharedMemory create(size_t size);
  static SharedMemory attach(int id, bool writable);

  explicit operator bool() const { return data_ != nullptr; }
  int id() const { return id_; }
  char* data() const { return data_.get(); }
  /// Known only to its creator.
  size_t size() const { return size_; }

private:
  struct Detach {
    void operator()(char* data) const;
  };

  int id_ = -1;
  std::unique_ptr<char, Detach> data_;
  size_t size_ = 0;
};

} // namespace irscan
