// Huge pages for large blocks. Small ones mean a fault for every 4 KB and, in a table that is read
// at random, a miss in the processor's address cache for nearly every access.
#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <sys/mman.h>

namespace irscan {

constexpr size_t huge_page_size = 2 << 20;

/// It has an effect on the huge pages that lie wholly within the block.
inline void prefer_huge_pages(void* block, size_t size) {
  if (std::align(huge_page_size, huge_page_size, block, size) != nullptr)
    madvise(block, size / huge_page_size * huge_page_size, MADV_HUGEPAGE);
}

/// Gives its blocks back to the system at once.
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
