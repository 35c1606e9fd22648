#include "runtime/engine/heap_pages.h"

#include <src/init/isolate-group.h>
#include <src/utils/allocation.h>
#include <sys/mman.h>

namespace evpack {

void use_huge_pages_for_heap(size_t bytes) {
  constexpr size_t kHugePage = 2 << 20;
  // The read-only space comes first. V8 hands out the pages after it in order.
  constexpr size_t kReadOnlySpace = size_t{V8_CONTIGUOUS_COMPRESSED_RO_SPACE_SIZE_MB} << 20;
  auto* start =
      reinterpret_cast<void*>(v8::internal::IsolateGroup::current()->GetPtrComprCage()->base() + kReadOnlySpace);
  const size_t size = __builtin_align_up(bytes, kHugePage);
  if (mprotect(start, size, PROT_READ | PROT_WRITE) == 0) madvise(start, size, MADV_HUGEPAGE);
}

}  // namespace evpack
