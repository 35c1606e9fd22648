// Recently decompressed blocks, shared by all threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

namespace evpack {

// `decompress` fills `size` bytes if the block with this checksum is not there.
std::shared_ptr<const char[]> cached_block(uint64_t checksum, size_t size,
                                           const std::function<void(char*)>& decompress);

}  // namespace evpack
