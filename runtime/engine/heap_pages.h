// Page faults are a third of a start, and most of them are V8's heap filling up.
#pragma once

#include <cstddef>

namespace evpack {

// Backs the first bytes of the heap with huge pages, where the kernel has them. Call it before the first isolate.
void use_huge_pages_for_heap(size_t bytes);

}  // namespace evpack
