#include "runtime/engine/code_cache.h"

#include <src/flags/flags.h>
#include <src/snapshot/code-serializer.h>
#include <src/snapshot/snapshot.h>

#include <cstring>

namespace evpack {

void suit_to_this_isolate(std::span<uint8_t> cache) {
  const uint32_t flags = i::FlagList::Hash();
  std::memcpy(&cache[i::SerializedCodeData::kFlagHashOffset], &flags, sizeof(flags));
}

void declare_common_read_only_heap(std::span<char> snapshot_blob) {
  // The third word of the header is a checksum of all that follows, and the fourth that of the read-only heap.
  const auto set = [&](size_t word, uint32_t value) {
    std::memcpy(&snapshot_blob[word * sizeof(value)], &value, sizeof(value));
  };
  const v8::StartupData blob{snapshot_blob.data(), static_cast<int>(snapshot_blob.size())};
  set(3, i::Snapshot::ExtractReadOnlySnapshotChecksum(i::Snapshot::DefaultSnapshotBlob()));
  set(2, i::Snapshot::CalculateChecksum(&blob));
}

}  // namespace evpack
