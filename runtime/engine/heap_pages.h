// Page faults are a third of a start, and most of them are the heaps filling up.
#pragma once

#include <cstddef>

namespace evpack {

// Has malloc() keep tens of megabytes of freed memory, which it then reuses without new faults. Call it first.
void keep_freed_memory();

// Makes the next megabytes that malloc() hands out one huge page, where the kernel has them.
void use_huge_page_for_malloc();

// Backs the first bytes of V8's heap with huge pages, where the kernel has them. Call it before the first isolate.
void use_huge_pages_for_heap(size_t bytes);

}  // namespace evpack
