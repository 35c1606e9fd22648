#include "runtime/core/decompression.h"

#include <sys/mman.h>
#include <unistd.h>

#include "runtime/payload/payload.h"

namespace evpack {

Decompression::Decompression(const Archive::Entry& entry)
    : entry_(entry),
      blocks_(payload().blocks_of(entry)),
      is_done_(std::make_unique<std::atomic<bool>[]>(blocks_.size())) {}

void Decompression::write_to(char* destination) {
  destination_ = destination;
  destination_.notify_all();
}

void Decompression::help() {
  destination_.wait(nullptr);
  while (decompress_next()) continue;
}

bool Decompression::decompress_next() try {
  const size_t index = next_block_++;
  if (index >= blocks_.size()) return false;
  char* out = destination_ + (blocks_[index].position - entry_.position);
  // One call for all the block's pages is cheaper than a fault for each.
  madvise(__builtin_align_down(out, getpagesize()), blocks_[index].size, MADV_POPULATE_WRITE);
  payload().read_block(blocks_[index], out);
  is_done_[index] = true;
  is_done_[index].notify_all();
  return true;
} catch (const DamagedArchive& error) {
  exit_damaged(error);
}

void Decompression::wait_for(size_t size) {
  for (size_t index = 0; index < blocks_.size() && blocks_[index].position - entry_.position < size; index++) {
    // A later block is of more use than waiting.
    while (!is_done_[index] && decompress_next()) continue;
    is_done_[index].wait(false);
  }
}

}  // namespace evpack
