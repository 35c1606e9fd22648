// Writes what runtime/payload/archive.h reads. The same entries give the same bytes.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "runtime/payload/archive.h"

namespace evpack {

struct ArchiveItem {
  std::string name;
  std::string contents;
  Archive::Kind kind = Archive::Kind::kFile;
  uint16_t mode = 0444;
  // False for an entry that is read in place with Archive::view().
  bool compress = true;
  // Smaller blocks suit an entry that is read in small pieces.
  size_t block_size = Archive::kMaxBlockSize;
  // The contents are an archive with one entry, whose blocks are taken as they are.
  bool is_precompressed = false;
};

// A section that is itself an archive, and so is read in place.
inline ArchiveItem nested(std::string_view name, std::string archive) {
  return {.name = std::string(name), .contents = std::move(archive), .compress = false};
}

inline ArchiveItem precompressed(std::string_view name, std::string archive) {
  return {.name = std::string(name), .contents = std::move(archive), .is_precompressed = true};
}

struct Compression {
  int level = 3;  // zstd's.
  // Small files share a block, which compresses better. Reading one of them decompresses this much at most.
  size_t shared_block_size = 32 << 10;
  bool hurries_snapshots = true;  // They then decompress more quickly, and take more room.
  bool uses_every_core = true;
};
inline constexpr Compression kQuickestCompression = {.level = 1};
inline constexpr Compression kBestCompression = {.level = 19};
inline constexpr Compression kSmallestCompression = {
    .level = 19, .shared_block_size = Archive::kMaxBlockSize, .hurries_snapshots = false};

// Names must be unique.
std::string write_archive(const std::vector<ArchiveItem>& items, Compression compression = {});

// Leaves out the other entries, and the blocks that only they have a part in. Nothing is compressed again.
std::string subset_of(const Archive& archive, const std::function<bool(std::string_view name)>& is_kept);

// What write_archive() was given, but for the sizes of the blocks.
std::vector<ArchiveItem> items_of(const Archive& archive);

}  // namespace evpack
