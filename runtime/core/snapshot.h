// A snapshot as the payload stores it: two sizes, the sources that it refers to, and V8's blob.
#pragma once

#include <v8.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/payload/archive.h"

namespace evpack {

// The stdlib's context. The default context stays as V8 made it, for node:vm.
inline constexpr size_t kMainContextIndex = 0;

std::string join_snapshot(std::string_view blob, std::string_view saved_sources);

// It is never freed, because V8 reads it again for each new context.
class Snapshot {
 public:
  explicit Snapshot(std::string_view section_name);

  // For a second thread: decompresses from front to back while V8 starts and reads.
  void decompress_ahead();

  // Each waits, and helps, until the part that V8 reads next is there.
  void prepare_isolate(v8::Isolate::CreateParams& parameters);
  void prepare_context();

  size_t size() const { return entry_.size; }

 private:
  bool decompress_next(size_t end);
  void wait_for(size_t end);

  const Archive::Entry& entry_;
  std::span<const Archive::Block> blocks_;
  char* memory_;
  std::atomic<size_t> next_block_ = 0;
  std::unique_ptr<std::atomic<bool>[]> is_done_;
  std::once_flag opened_;
  v8::StartupData blob_{};
  std::vector<intptr_t> references_;
};

// The stdlib alone, decompressed once per process. Workers and scripts boot from it.
Snapshot& base_snapshot();

}  // namespace evpack
