// Sends the program's allocations to the arena during a worker's job, and else to mimalloc.
//
// What outlives a job must not lie in the arena. LLVM keeps its mutable state in the context, so
// that leaves the statics which it builds on first use: the linker routes their guards here too.
#ifndef IRSCAN_SANITIZED

#include "engine/tuned/arena.h"
#include "support/huge_pages.h"

#include <mimalloc.h>

#include <algorithm>
#include <cstring>
#include <new>

using irscan::tuned::Arena;
using irscan::tuned::job_arena;

namespace {

/// Statics may be built inside one another. Only a worker, which has one thread, counts them.
constinit int statics_under_construction = 0;

void enter_static() {
  if (job_arena.active || statics_under_construction > 0) {
    ++statics_under_construction;
    job_arena.active = false;
  }
}

void leave_static() {
  if (statics_under_construction > 0 && --statics_under_construction == 0)
    job_arena.active = true;
}

inline void* allocate_or_throw(size_t size) {
  if (job_arena.active)
    return job_arena.allocate(size);
  if (void* block = mi_malloc(size)) {
    if (size >= irscan::huge_page_size)
      irscan::prefer_huge_pages(block, size);
    // A fresh block still names the next free one, which a worker's turn has pushed out of the
    // cache.
    __builtin_prefetch(*static_cast<void**>(block), 1);
    return block;
  }
  throw std::bad_alloc();
}

inline void* allocate(size_t size) {
  return job_arena.active ? job_arena.allocate(size) : mi_malloc(size);
}

inline void* allocate(size_t size, std::align_val_t alignment) {
  return job_arena.active ? job_arena.allocate_aligned(size, static_cast<size_t>(alignment))
                          : mi_malloc_aligned(size, static_cast<size_t>(alignment));
}

void* allocate_or_throw(size_t size, std::align_val_t alignment) {
  if (void* block = allocate(size, alignment))
    return block;
  throw std::bad_alloc();
}

inline void release(void* block) {
  if (job_arena.owns(block))
    job_arena.release(block);
  else if (block != nullptr)
    mi_free(block);
}

} // namespace

using std::align_val_t;
using std::nothrow_t;

void* operator new(size_t size) { return allocate_or_throw(size); }
void* operator new[](size_t size) { return allocate_or_throw(size); }
void* operator new(size_t size, align_val_t to) { return allocate_or_throw(size, to); }
void* operator new[](size_t size, align_val_t to) { return allocate_or_throw(size, to); }
void* operator new(size_t size, const nothrow_t&) noexcept { return allocate(size); }
void* operator new[](size_t size, const nothrow_t&) noexcept { return allocate(size); }
void* operator new(size_t size, align_val_t to, const nothrow_t&) noexcept {
  return allocate(size, to);
}
void* operator new[](size_t size, align_val_t to, const nothrow_t&) noexcept {
  return allocate(size, to);
}

void operator delete(void* block) noexcept { release(block); }
void operator delete[](void* block) noexcept { release(block); }
void operator delete(void* block, size_t) noexcept { release(block); }
void operator delete[](void* block, size_t) noexcept { release(block); }
void operator delete(void* block, align_val_t) noexcept { release(block); }
void operator delete[](void* block, align_val_t) noexcept { release(block); }
void operator delete(void* block, size_t, align_val_t) noexcept { release(block); }
void operator delete[](void* block, size_t, align_val_t) noexcept { release(block); }
void operator delete(void* block, const nothrow_t&) noexcept { release(block); }
void operator delete[](void* block, const nothrow_t&) noexcept { release(block); }

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names
extern "C" {

void* __wrap_malloc(size_t size) { return allocate(size); }

void __wrap_free(void* block) { release(block); }

void* __wrap_calloc(size_t count, size_t size) {
  if (!job_arena.active)
    return mi_calloc(count, size);
  size_t total = 0;
  if (__builtin_mul_overflow(count, size, &total))
    total = SIZE_MAX;
  return std::memset(job_arena.allocate(total), 0, total);
}

void* __wrap_realloc(void* block, size_t size) {
  if (block == nullptr)
    return allocate(size);
  if (!job_arena.owns(block))
    return mi_realloc(block, size);
  const size_t usable = Arena::usable_size(block);
  if (size <= usable)
    return block;
  void* larger = std::memcpy(job_arena.allocate(size), block, usable);
  job_arena.release(block);
  return larger;
}

int __real___cxa_guard_acquire(void* guard);
void __real___cxa_guard_release(void* guard);
void __real___cxa_guard_abort(void* guard);

int __wrap___cxa_guard_acquire(void* guard) {
  const int must_build = __real___cxa_guard_acquire(guard);
  if (must_build != 0)
    enter_static();
  return must_build;
}

void __wrap___cxa_guard_release(void* guard) {
  leave_static();
  __real___cxa_guard_release(guard);
}

void __wrap___cxa_guard_abort(void* guard) {
  leave_static();
  __real___cxa_guard_abort(guard);
}

// llvm::ManagedStaticBase::RegisterManagedStatic
void __real__ZNK4llvm17ManagedStaticBase21RegisterManagedStaticEPFPvvEPFvS1_E(void*, void*, void*);
void __wrap__ZNK4llvm17ManagedStaticBase21RegisterManagedStaticEPFPvvEPFvS1_E(void* self,
                                                                              void* create,
                                                                              void* destroy) {
  enter_static();
  __real__ZNK4llvm17ManagedStaticBase21RegisterManagedStaticEPFPvvEPFvS1_E(self, create, destroy);
  leave_static();
}

} // extern "C"
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

#endif
