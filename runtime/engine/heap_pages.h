// Page faults are a third of a start, and most of them are the heaps filling up.
#pragma once

#include <cstddef>
#include <cstdint>

namespace evpack {

// With a smaller snapshot, a start seldom fills a huge page beyond it.
inline constexpr size_t kSnapshotOfBusyStart = 2 << 20;

// Has malloc() keep tens of megabytes of freed memory, which it then reuses without new faults. Call it first.
void keep_freed_memory();

// Makes the next megabytes that malloc() hands out one huge page, where the kernel has them.
void use_huge_page_for_malloc();

// Makes the place of a heap image writable. A large one gets huge pages, and a busy start more for what V8 allocates
// next.
void commit_heap(uintptr_t start, size_t size);

}  // namespace evpack
