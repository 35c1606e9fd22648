#include "runtime/engine/heap_pages.h"

#include <malloc.h>
#include <src/init/isolate-group.h>
#include <src/utils/allocation.h>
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

void use_huge_pages_for_heap(size_t bytes) {
  // The read-only space comes first. V8 hands out the pages after it in order.
  constexpr size_t kReadOnlySpace = size_t{V8_CONTIGUOUS_COMPRESSED_RO_SPACE_SIZE_MB} << 20;
  auto* start =
      reinterpret_cast<void*>(v8::internal::IsolateGroup::current()->GetPtrComprCage()->base() + kReadOnlySpace);
  const size_t size = __builtin_align_up(bytes, kHugePage);
  if (mprotect(start, size, PROT_READ | PROT_WRITE) == 0) madvise(start, size, MADV_HUGEPAGE);
}

}  // namespace evpack
