#include "runtime/engine/heap_pages.h"

#include <malloc.h>
#include <src/init/v8.h>
#include <sys/mman.h>

#include <cstdlib>

namespace evpack {

constexpr size_t kHugePage = 2 << 20;

void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  mallopt(M_TOP_PAD, 3 * kHugePage);
}

void use_huge_page_for_malloc() {
  // A block that is never touched makes the heap grow, and then takes up the room before the next boundary.
  constexpr size_t kMoreThanIsLeft = 256 << 10;
  auto* filler = static_cast<char*>(std::malloc(kMoreThanIsLeft));
  char* boundary = __builtin_align_up(filler + 2 * kMoreThanIsLeft, kHugePage);
  madvise(boundary, kHugePage, MADV_HUGEPAGE);
  [[maybe_unused]] static const void* volatile kept = std::realloc(filler, boundary - filler);
}

void commit_heap(uintptr_t start, size_t size) {
  // Under a hypervisor that reclaims free memory, a huge page can take milliseconds to come. A small start gains less.
  const bool is_large = size > kHugePage / 2;
  const uintptr_t first = __builtin_align_down(start, kHugePage);
  const size_t length = __builtin_align_up(start + size + (size > kSnapshotOfBusyStart ? size : 0), kHugePage) - first;
  auto* pages = reinterpret_cast<void*>(first);
  if (mprotect(pages, length, PROT_READ | PROT_WRITE) != 0) v8::internal::V8::FatalProcessOutOfMemory(nullptr, "heap");
  // V8 would do so for each of its pages, and split the huge ones.
  madvise(pages, length, MADV_DODUMP);
  if (is_large) madvise(pages, length, MADV_HUGEPAGE);
}

}  // namespace evpack
