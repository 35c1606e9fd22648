// What V8 compares before it accepts a code cache.
#pragma once

#include <cstdint>
#include <span>

namespace evpack {

// For a cache that stands in for a source. V8 refuses one that was made under other flags, but no flag changes what
// bytecode means. The cache must come from this very engine.
void suit_to_this_isolate(std::span<uint8_t> cache);

// All our snapshots boot with V8's own read-only heap. With its checksum too, a cache made under one suits the others.
void declare_common_read_only_heap(std::span<char> snapshot_blob);

}  // namespace evpack
