// Decompresses a large entry of the payload, on any threads that have time for it.
#pragma once

#include <atomic>
#include <memory>
#include <span>

#include "runtime/payload/archive.h"

namespace evpack {

class Decompression {
 public:
  // The entry must have its blocks to itself.
  explicit Decompression(const Archive::Entry& entry);

  size_t size() const { return entry_.size; }

  // Lets the work begin.
  void write_to(char* destination);
  // Takes blocks, from front to back, until none is left.
  void help();
  // Helps until so many bytes are there.
  void wait_for(size_t size);

 private:
  bool decompress_next();

  const Archive::Entry& entry_;
  std::span<const Archive::Block> blocks_;
  std::atomic<char*> destination_ = nullptr;
  std::atomic<size_t> next_block_ = 0;
  std::unique_ptr<std::atomic<bool>[]> is_done_;
};

}  // namespace evpack
