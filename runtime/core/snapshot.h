// A snapshot as the payload stores it: V8's blob, then the sources that it refers to, then the size of that list.
#pragma once

#include <v8.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "runtime/payload/archive.h"

namespace evpack {

// Must outlive its isolates, which read it again for each new context.
struct Snapshot {
  v8::StartupData blob;
  std::vector<intptr_t> references;
};

// The stdlib's context. The default context stays as V8 made it, for node:vm.
inline constexpr size_t kMainContextIndex = 0;

std::string join_snapshot(std::string_view blob, std::string_view saved_sources);

// Decompresses a section of the payload, on a second thread too if it is large, while the caller does other work.
class SnapshotLoader {
 public:
  explicit SnapshotLoader(std::string_view section_name);
  const Snapshot& finish();

 private:
  void decompress();

  std::span<const Archive::Block> blocks_;
  const Archive::Entry& entry_;
  char* memory_;
  std::atomic<size_t> next_block_ = 0;
  std::thread helper_;
};

// The stdlib alone, decompressed once per process. Workers and scripts boot from it.
const Snapshot& base_snapshot();

}  // namespace evpack
