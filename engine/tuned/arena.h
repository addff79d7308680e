// A single-threaded heap that can be put back to an earlier state in one step.
//
// Blocks are cut from one mapping, far from all others so that it can grow without reserving
// address space. A block is preceded by its size class; a freed one waits on its class's list.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>

namespace irscan::tuned {

class Arena {
  static constexpr size_t header_size = 8;
  static constexpr size_t small_limit = 1024; // up to here classes are 16 bytes apart
  static constexpr size_t class_count = small_limit / 16 + 1 + 4 * 40;
  static constexpr size_t largest_request = size_t{1} << 46;

  struct Lists {
    char* top = nullptr; ///< where the next header goes
    std::array<void*, class_count> free{};
  };

public:
  struct Snapshot {
    Lists lists;
    std::string bytes;
  };

  /// Whether `new` and `malloc` come here.
  bool active = false;

  void open(void (*on_exhausted)());
  Snapshot snapshot() const;
  void restore(const Snapshot& snapshot, uint64_t limit);

  bool owns(const void* block) const {
    return reinterpret_cast<uintptr_t>(block) - reinterpret_cast<uintptr_t>(base_) < size_;
  }

  void* allocate(size_t size) {
    if (size > small_limit - header_size)
      return allocate_large(size);
    const size_t size_class = (size + header_size + 15) / 16;
    return take(size_class, size_class * 16);
  }
  void* allocate_aligned(size_t size, size_t alignment);

  void release(void* block) {
    const size_t size_class = class_of(block);
    *static_cast<void**>(block) = lists_.free[size_class];
    lists_.free[size_class] = block;
  }

  /// At least the size that was asked for.
  static size_t usable_size(void* block);

private:
  static size_t class_of(void* block) {
    const size_t size_class = static_cast<size_t*>(block)[-1];
    if (size_class >= class_count)
      std::abort(); // LLVM has overrun a block
    return size_class;
  }

  void* take(size_t size_class, size_t block_size) {
    if (void* block = lists_.free[size_class]) {
      lists_.free[size_class] = *static_cast<void**>(block);
      return block;
    }
    if (block_size > static_cast<size_t>(end_ - lists_.top))
      grow(block_size);
    char* header = lists_.top;
    lists_.top += block_size;
    *reinterpret_cast<size_t*>(header) = size_class;
    return header + header_size;
  }

  void* allocate_large(size_t size);
  void grow(size_t needed);

  char* base_ = nullptr;
  size_t size_ = 0;     ///< taken from the system
  char* end_ = nullptr; ///< of that or of the limit, whichever comes first
  uint64_t limit_ = UINT64_MAX;
  void (*on_exhausted_)() = nullptr;
  Lists lists_;
};

/// Only a worker opens it.
extern constinit Arena job_arena;

} // namespace irscan::tuned
