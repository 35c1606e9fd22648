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
#include <unordered_map>
#include <utility>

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
  bool is_encoded = false;  // Its one part is what is stored.
};

void add_precompressed(const Archive& archive, std::vector<PlannedBlock>& blocks) {
  for (const Archive::Block& block : archive.blocks_of(archive.entries().front())) {
    blocks.push_back({.parts = {archive.bytes().substr(block.offset, block.stored_size)},
                      .size = block.size,
                      .checksum = block.checksum,
                      .is_encoded = true});
  }
}

Archive::Entry describe(const ArchiveItem& item) {
  if (item.is_precompressed) return Archive(item.contents).entries().front();
  const bool is_ascii = item.compress && simdutf::validate_ascii(item.contents.data(), item.contents.size());
  return {.size = item.contents.size(), .kind = item.kind, .mode = item.mode, .is_ascii = is_ascii};
}

std::vector<PlannedBlock> plan_blocks(const Items& items, Compression compression) {
  const size_t shared_block_size = compression.shared_block_size;
  std::vector<PlannedBlock> blocks;
  bool last_is_shared = false;
  for (const ArchiveItem& item : items) {
    const std::string_view contents = item.contents;
    if (contents.empty()) continue;
    if (item.is_precompressed) {
      add_precompressed(Archive(contents), blocks);
      last_is_shared = false;
      continue;
    }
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
  if (block.is_encoded) return;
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

void encode_all(std::vector<PlannedBlock>& blocks, Compression compression) {
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> encoder(ZSTD_createCCtx(), ZSTD_freeCCtx);
    for (size_t i = next++; i < blocks.size(); i = next++) encode(blocks[i], encoder.get(), compression.level);
  };
  std::vector<std::jthread> threads;
  const size_t cores = compression.uses_every_core ? std::thread::hardware_concurrency() : 1;
  for (size_t i = 1; i < std::min(cores, blocks.size() / 2); i++) {
    threads.emplace_back(work);
  }
  work();
}

size_t aligned(size_t size) { return (size + kAlignment - 1) / kAlignment * kAlignment; }

template <class T>
void append(std::string& out, const T& record) {
  out.append(reinterpret_cast<const char*>(&record), sizeof(record));
}

// Gathers the index, and the blocks' stored bytes, which must outlive it.
class Joiner {
 public:
  void add_entry(std::string_view name, Archive::Entry entry) {
    entry.name_offset = names_.size();
    entry.name_size = name.size();
    names_ += name;
    entries_.push_back(entry);
  }

  // Equal blocks, as of a package that is installed twice, are stored once.
  void add_block(uint64_t position, uint64_t size, std::string_view stored, uint64_t checksum) {
    auto [first, is_new] = by_checksum_.try_emplace(checksum, stored, stored_size_);
    is_new = is_new || first->second.first != stored;
    blocks_.push_back({position, is_new ? stored_size_ : first->second.second, size, stored.size(), checksum});
    if (!is_new) return;
    stored_.push_back(stored);
    stored_size_ += aligned(stored.size());
  }

  std::string join() && {
    const size_t index_size =
        sizeof(Archive::Header) + std::span(entries_).size_bytes() + std::span(blocks_).size_bytes() + names_.size();
    for (Archive::Block& block : blocks_) block.offset += aligned(index_size);
    const uint64_t total_size = aligned(index_size) + stored_size_;
    Archive::Header header{.version = Archive::kVersion,
                           .entry_count = static_cast<uint32_t>(entries_.size()),
                           .block_count = static_cast<uint32_t>(blocks_.size()),
                           .names_size = static_cast<uint32_t>(names_.size()),
                           .total_size = total_size};
    Archive::kMagic.copy(header.magic, sizeof(header.magic));

    std::string out;
    out.reserve(total_size);
    append(out, header);
    for (const Archive::Entry& entry : entries_) append(out, entry);
    for (const Archive::Block& block : blocks_) append(out, block);
    out += names_;
    header.checksum = Archive::checksum_of_index(out);
    std::memcpy(out.data(), &header, sizeof(header));
    for (const std::string_view stored : stored_) {
      out.resize(aligned(out.size()));
      out += stored;
    }
    out.resize(total_size);
    return out;
  }

 private:
  std::vector<Archive::Entry> entries_;
  std::vector<Archive::Block> blocks_;
  std::vector<std::string_view> stored_;
  uint64_t stored_size_ = 0;
  std::unordered_map<uint64_t, std::pair<std::string_view, uint64_t>> by_checksum_;  // The bytes, and their offset.
  std::string names_;
};

}  // namespace

std::string write_archive(const std::vector<ArchiveItem>& unsorted, Compression compression) {
  Items items(unsorted.begin(), unsorted.end());
  std::ranges::sort(items, {}, &ArchiveItem::name);
  std::vector<PlannedBlock> blocks = plan_blocks(items, compression);
  encode_all(blocks, compression);

  Joiner joiner;
  for (uint64_t position = 0; const ArchiveItem& item : items) {
    Archive::Entry entry = describe(item);
    entry.position = std::exchange(position, position + entry.size);
    joiner.add_entry(item.name, entry);
  }
  for (uint64_t position = 0; const PlannedBlock& block : blocks) {
    joiner.add_block(position, block.size, block.stored.empty() ? block.parts[0] : block.stored, block.checksum);
    position += block.size;
  }
  return std::move(joiner).join();
}

std::string subset_of(const Archive& archive, const std::function<bool(std::string_view name)>& is_kept) {
  Joiner joiner;
  const Archive::Block* last = nullptr;
  for (const Archive::Entry& entry : archive.entries()) {
    if (!is_kept(archive.name(entry))) continue;
    joiner.add_entry(archive.name(entry), entry);
    for (const Archive::Block& block : archive.blocks_of(entry)) {
      if (std::exchange(last, &block) == &block) continue;
      joiner.add_block(block.position, block.size, archive.bytes().substr(block.offset, block.stored_size),
                       block.checksum);
    }
  }
  return std::move(joiner).join();
}

std::vector<ArchiveItem> items_of(const Archive& archive) {
  const auto item_of = [&](const Archive::Entry& entry) -> ArchiveItem {
    return {std::string(archive.name(entry)), archive.read(entry), entry.kind, entry.mode};
  };
  return archive.entries() | std::views::transform(item_of) | std::ranges::to<std::vector>();
}

}  // namespace evpack
