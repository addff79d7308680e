#include "engine/tuned/arena.h"

#include "support/huge_pages.h"

#include <algorithm>
#include <sys/mman.h>

namespace irscan::tuned {

constinit Arena job_arena;

constexpr size_t always_kept = 32 << 20;

static size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

static bool map_at(char* address, size_t size) {
  return mmap(address, size, PROT_READ | PROT_WRITE,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) == address;
}

void Arena::open(void (*on_exhausted)()) {
  on_exhausted_ = on_exhausted;
  // Halfway to the stack nothing else is mapped. It is also as high as the heap of LLVM's tools,
  // which matters where a faulty upgrade takes a pointer for an alignment.
  char* const stack = static_cast<char*>(__builtin_frame_address(0));
  const auto address = reinterpret_cast<uintptr_t>(stack);
  base_ = stack - (address - std::bit_floor(address));
  // Blocks are 16-byte aligned when their headers are not.
  end_ = lists_.top = base_ + header_size;
  grow(0);
}

Arena::Snapshot Arena::snapshot() const { return {lists_, std::string(base_, lists_.top)}; }

void Arena::restore(const Snapshot& snapshot, uint64_t limit) {
  // Large modules come together, and the kernel takes long to clear new pages. So what the last job
  // used is kept for one more.
  const size_t kept = std::max(always_kept, round_up(lists_.top - base_, huge_page_size));
  if (size_ > kept && munmap(base_ + kept, size_ - kept) == 0)
    size_ = kept;
  lists_ = snapshot.lists;
  snapshot.bytes.copy(base_, snapshot.bytes.size());
  limit_ = std::max<uint64_t>(limit, snapshot.bytes.size());
  end_ = base_ + std::min<uint64_t>(size_, limit_);
}

void Arena::grow(size_t needed) {
  const size_t used = lists_.top - base_ + needed;
  const size_t size = std::max(round_up(used, huge_page_size), size_);
  if (used > limit_ || (size > size_ && !map_at(base_ + size_, size - size_)))
    on_exhausted_();
  prefer_huge_pages(base_, size);
  size_ = size;
  end_ = base_ + std::min<uint64_t>(size_, limit_);
}

/// Above the small classes there are four to each doubling.
void* Arena::allocate_large(size_t size) {
  if (size > largest_request)
    on_exhausted_();
  const size_t last_byte = size + header_size - 1;
  const int shift = std::bit_width(last_byte) - 3;
  const size_t quarters = (last_byte >> shift) + 1; // from 5 to 8
  return take(small_limit / 16 + 4 * (shift - 8) + quarters - 4, quarters << shift);
}

size_t Arena::usable_size(void* block) {
  const size_t size_class = class_of(block);
  if (size_class <= small_limit / 16)
    return size_class * 16 - header_size;
  const size_t step = size_class - small_limit / 16 - 1;
  return ((step % 4 + 5) << (step / 4 + 8)) - header_size;
}

void* Arena::allocate_aligned(size_t size, size_t alignment) {
  if (alignment <= 16)
    return allocate(size);
  char* block = static_cast<char*>(allocate(std::min(size, largest_request) + alignment + 8));
  block += alignment - reinterpret_cast<uintptr_t>(block) % alignment;
  reinterpret_cast<size_t*>(block)[-1] = 0; // a class that is never asked for, so never reused
  return block;
}

} // namespace irscan::tuned
