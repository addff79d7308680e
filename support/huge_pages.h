// An allocator for large tables that are read at random, where small pages mean a miss in the
// processor's address cache for nearly every access, and a fault for every 4 KB.
#pragma once

#include <cstddef>
#include <new>
#include <sys/mman.h>

namespace irscan {

template <class T>
struct HugePageAllocator {
  using value_type = T;

  HugePageAllocator() = default;
  template <class Other>
  explicit HugePageAllocator(const HugePageAllocator<Other>&) {}

  T* allocate(size_t count) {
    void* block = mmap(nullptr, count * sizeof(T), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED)
      throw std::bad_alloc();
    madvise(block, count * sizeof(T), MADV_HUGEPAGE);
    return static_cast<T*>(block);
  }
  void deallocate(T* block, size_t count) { munmap(block, count * sizeof(T)); }

  bool operator==(const HugePageAllocator&) const = default;
};

} // namespace irscan
