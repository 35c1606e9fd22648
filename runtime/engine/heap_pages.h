// Page faults are a third of a start, and most of them are the heaps filling up.
#pragma once

#include <cstddef>
#include <cstdint>

namespace evpack {

// Under a hypervisor that reclaims free memory, a huge page can take milliseconds to come. A small start gains less.
inline constexpr size_t kHeapWorthHugePages = 1 << 20;

// Has malloc() keep tens of megabytes of freed memory, which it then reuses without new faults. Call it first.
void keep_freed_memory();

// Makes the next megabytes that malloc() hands out one huge page, where the kernel has them.
void use_huge_page_for_malloc();

// Makes the place of a heap image writable. A large one gets huge pages, and so does what V8 allocates next.
void commit_heap(uintptr_t start, size_t size);

}  // namespace evpack
