#include "packer/payload/archive_writer.h"

#include <simdutf.h>
#include <xxhash.h>
#include <zstd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <memory>
#include <ranges>
#include <thread>

#include "runtime/payload/payload.h"

namespace evpack {
namespace {

constexpr int kLongestMinimumMatch = 7;
constexpr size_t kAlignment = alignof(Archive::Header);

using Items = std::vector<std::reference_wrapper<const ArchiveItem>>;

struct PlannedBlock {
  std::vector<std::string_view> parts;
  size_t size = 0;
  bool compress = true;
  bool is_read_at_start = false;
  std::string stored;  // Empty if the parts are stored as they are.
  uint64_t checksum = 0;
};

std::vector<PlannedBlock> plan_blocks(const Items& items, Compression compression) {
  const size_t shared_block_size = compression.shared_block_size;
  std::vector<PlannedBlock> blocks;
  bool last_is_shared = false;
  for (const ArchiveItem& item : items) {
    const std::string_view contents = item.contents;
    if (contents.empty()) continue;
    const bool shares =
        item.compress && contents.size() < shared_block_size && !item.name.starts_with(section::kSnapshots);
    if (shares && last_is_shared && blocks.back().size + contents.size() <= shared_block_size) {
      blocks.back().parts.push_back(contents);
      blocks.back().size += contents.size();
      continue;
    }
    const size_t step = item.compress ? item.block_size : contents.size();
    for (size_t start = 0; start < contents.size(); start += step) {
      const std::string_view part = contents.substr(start, step);
      blocks.push_back(
          {.parts = {part},
           .size = part.size(),
           .compress = item.compress,
           .is_read_at_start = compression.hurries_snapshots && item.name.starts_with(section::kSnapshots)});
    }
    last_is_shared = shares;
  }
  return blocks;
}

void encode(PlannedBlock& block, ZSTD_CCtx* encoder, int level) {
  if (block.parts.size() > 1) {
    for (const std::string_view part : block.parts) block.stored += part;
  }
  const std::string_view input = block.parts.size() > 1 ? block.stored : block.parts[0];
  if (block.compress) {
    // Anything that does not shrink is an error here, and is then stored as it is.
    const auto packed = std::make_unique_for_overwrite<char[]>(input.size());
    ZSTD_CCtx_setParameter(encoder, ZSTD_c_compressionLevel, level);
    // Decompressing costs by the match, so fewer and longer ones are quicker.
    ZSTD_CCtx_setParameter(encoder, ZSTD_c_minMatch, block.is_read_at_start ? kLongestMinimumMatch : 0);
    ZSTD_CCtx_setParameter(encoder, ZSTD_c_strategy, block.is_read_at_start ? ZSTD_fast : 0);
    const size_t size = ZSTD_compress2(encoder, packed.get(), input.size() - 1, input.data(), input.size());
    ZSTD_CCtx_reset(encoder, ZSTD_reset_session_only);
    if (ZSTD_isError(size) == 0) block.stored = std::string(packed.get(), size);
  }
  const std::string_view stored = block.stored.empty() ? block.parts[0] : block.stored;
  block.checksum = XXH3_64bits(stored.data(), stored.size());
}

void encode_all(std::vector<PlannedBlock>& blocks, int level) {
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> encoder(ZSTD_createCCtx(), ZSTD_freeCCtx);
    for (size_t i = next++; i < blocks.size(); i = next++) encode(blocks[i], encoder.get(), level);
  };
  std::vector<std::jthread> threads;
  for (size_t i = 1; i < std::min<size_t>(std::thread::hardware_concurrency(), blocks.size() / 2); i++) {
    threads.emplace_back(work);
  }
  work();
}

size_t aligned(size_t size) { return (size + kAlignment - 1) / kAlignment * kAlignment; }

template <class T>
void append(std::string& out, const T& record) {
  out.append(reinterpret_cast<const char*>(&record), sizeof(record));
}

}  // namespace

std::string write_archive(const std::vector<ArchiveItem>& unsorted, Compression compression) {
  Items items(unsorted.begin(), unsorted.end());
  std::ranges::sort(items, {}, &ArchiveItem::name);
  std::vector<PlannedBlock> blocks = plan_blocks(items, compression);
  encode_all(blocks, compression.level);

  std::string out(sizeof(Archive::Header), '\0');
  std::string names;
  uint64_t position = 0;
  for (const ArchiveItem& item : items) {
    const bool is_ascii = item.compress && simdutf::validate_ascii(item.contents.data(), item.contents.size());
    append(out, Archive::Entry{position, item.contents.size(), static_cast<uint32_t>(names.size()),
                               static_cast<uint32_t>(item.name.size()), item.kind, item.mode, is_ascii});
    names += item.name;
    position += item.contents.size();
  }

  const size_t index_size = out.size() + blocks.size() * sizeof(Archive::Block) + names.size();
  uint64_t offset = aligned(index_size);
  position = 0;
  for (const PlannedBlock& block : blocks) {
    const size_t stored_size = block.stored.empty() ? block.size : block.stored.size();
    append(out, Archive::Block{position, offset, block.size, stored_size, block.checksum});
    position += block.size;
    offset = aligned(offset + stored_size);
  }
  out += names;

  Archive::Header header{.version = Archive::kVersion,
                         .entry_count = static_cast<uint32_t>(items.size()),
                         .block_count = static_cast<uint32_t>(blocks.size()),
                         .names_size = static_cast<uint32_t>(names.size()),
                         .total_size = offset};
  Archive::kMagic.copy(header.magic, sizeof(header.magic));
  std::memcpy(out.data(), &header, sizeof(header));
  header.checksum = Archive::checksum_of_index(out);
  std::memcpy(out.data(), &header, sizeof(header));

  out.reserve(offset);
  for (const PlannedBlock& block : blocks) {
    out.resize(aligned(out.size()));
    out += block.stored.empty() ? block.parts[0] : block.stored;
  }
  out.resize(offset);
  return out;
}

std::vector<ArchiveItem> items_of(const Archive& archive) {
  const auto item_of = [&](const Archive::Entry& entry) -> ArchiveItem {
    return {std::string(archive.name(entry)), archive.read(entry), entry.kind, entry.mode};
  };
  return archive.entries() | std::views::transform(item_of) | std::ranges::to<std::vector>();
}

}  // namespace evpack
