#include "runtime/core/snapshot.h"

#include <sys/mman.h>

#include <cstring>

#include "runtime/binding/registry.h"
#include "runtime/payload/payload.h"
#include "runtime/payload/sources.h"

namespace evpack {
namespace {

struct Sizes {
  uint32_t blob;
  uint32_t sources;
};

constexpr size_t kBlocksWorthAThread = 6;

char* allocate(size_t size) {
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return static_cast<char*>(memory);
}

}  // namespace

std::string join_snapshot(std::string_view blob, std::string_view saved_sources) {
  std::string joined(blob);
  joined.resize(joined.size() + -joined.size() % alignof(Sizes));
  joined += saved_sources;
  const Sizes sizes{static_cast<uint32_t>(blob.size()), static_cast<uint32_t>(saved_sources.size())};
  return joined.append(reinterpret_cast<const char*>(&sizes), sizeof(sizes));
}

SnapshotLoader::SnapshotLoader(std::string_view section_name) : entry_(payload().at(section_name)) {
  blocks_ = payload().blocks_of(entry_);
  memory_ = allocate(entry_.size);
  if (blocks_.size() >= kBlocksWorthAThread) helper_ = std::thread(&SnapshotLoader::decompress, this);
}

void SnapshotLoader::decompress() try {
  for (size_t i = next_block_++; i < blocks_.size(); i = next_block_++) {
    char* out = memory_ + (blocks_[i].position - entry_.position);
    // One call for all the block's pages is cheaper than a fault for each.
    madvise(out, blocks_[i].size, MADV_POPULATE_WRITE);
    payload().read_block(blocks_[i], out);
  }
} catch (const DamagedArchive& error) {
  exit_damaged(error);
}

const Snapshot& SnapshotLoader::finish() {
  decompress();
  if (helper_.joinable()) helper_.join();
  const char* end = memory_ + entry_.size - sizeof(Sizes);
  Sizes sizes{};
  std::memcpy(&sizes, end, sizeof(sizes));
  auto* snapshot = new Snapshot{{memory_, static_cast<int>(sizes.blob)}, binding_references()};
  restore_sources({end - sizes.sources, sizes.sources}, snapshot->references);
  snapshot->references.push_back(0);
  return *snapshot;
}

const Snapshot& base_snapshot() {
  static const Snapshot& snapshot = SnapshotLoader(section::kBaseSnapshot).finish();
  return snapshot;
}

}  // namespace evpack
