// Asks for 2 MB pages for large blocks of memory. With 4 KB pages, each costs a page fault, and a
// large table that is read at random misses the TLB on nearly every access.
#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <sys/mman.h>

namespace irscan {

constexpr size_t huge_page_size = 2 << 20;

/// Only the aligned 2 MB stretches that lie wholly within the block are affected.
inline void prefer_huge_pages(void* block, size_t size) {
  if (std::align(huge_page_size, huge_page_size, block, size) != nullptr)
    madvise(block, size / huge_page_size * huge_page_size, MADV_HUGEPAGE);
}

/// For containers. Each block is a mapping of its own, so freeing it gives it back to the system.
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
    prefer_huge_pages(block, count * sizeof(T));
    return static_cast<T*>(block);
  }
  void deallocate(T* block, size_t count) { munmap(block, count * sizeof(T)); }

  bool operator==(const HugePageAllocator&) const = default;
};

} // namespace irscan
