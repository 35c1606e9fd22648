#include "runtime/payload/archive.h"

#include <xxhash.h>
#include <zstd.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>

#include "runtime/payload/block_cache.h"

namespace evpack {
namespace {

void expect(bool holds, const char* otherwise) {
  if (!holds) throw DamagedArchive(otherwise);
}

template <class T>
std::span<const T> take(std::string_view& bytes, size_t count) {
  expect(count <= bytes.size() / sizeof(T), "its index is cut short");
  const std::span items(reinterpret_cast<const T*>(bytes.data()), count);
  bytes.remove_prefix(items.size_bytes());
  return items;
}

bool fits(uint64_t offset, uint64_t size, uint64_t limit) { return offset <= limit && size <= limit - offset; }

}  // namespace

uint64_t Archive::checksum_of_index(std::string_view index) {
  const uint64_t header = XXH3_64bits(index.data(), offsetof(Header, checksum));
  return XXH3_64bits_withSeed(index.data() + sizeof(Header), index.size() - sizeof(Header), header);
}

Archive::Archive(std::string_view bytes) {
  expect(bytes.starts_with(kMagic) && reinterpret_cast<uintptr_t>(bytes.data()) % alignof(Header) == 0,
         "it holds no evpack payload");
  std::string_view rest = bytes;
  const Header& header = take<Header>(rest, 1)[0];
  expect(header.version == kVersion, "its payload has an unknown format version");
  expect(header.total_size <= bytes.size(), "it is cut short");
  entries_ = take<Entry>(rest, header.entry_count);
  blocks_ = take<Block>(rest, header.block_count);
  names_ = {take<char>(rest, header.names_size).data(), header.names_size};
  expect(checksum_of_index(bytes.substr(0, bytes.size() - rest.size())) == header.checksum,
         "its index has the wrong checksum");
  bytes_ = bytes.substr(0, header.total_size);
}

std::string_view Archive::name(const Entry& entry) const {
  expect(fits(entry.name_offset, entry.name_size, names_.size()), "a name is out of bounds");
  return names_.substr(entry.name_offset, entry.name_size);
}

std::span<const Archive::Entry> Archive::entries_with_prefix(std::string_view prefix) const {
  return std::ranges::equal_range(entries_, prefix, {},
                                  [&](const Entry& entry) { return name(entry).substr(0, prefix.size()); });
}

const Archive::Entry* Archive::find(std::string_view wanted) const {
  const auto found = std::ranges::lower_bound(entries_, wanted, {}, [&](const Entry& entry) { return name(entry); });
  return found != entries_.end() && name(*found) == wanted ? &*found : nullptr;
}

const Archive::Entry& Archive::at(std::string_view wanted) const {
  const Entry* entry = find(wanted);
  if (entry == nullptr) throw DamagedArchive("its payload lacks " + std::string(wanted));
  return *entry;
}

std::span<const Archive::Block> Archive::blocks_between(uint64_t position, uint64_t size) const {
  if (size == 0) return {};
  expect(fits(position, size, UINT64_MAX), "an entry is out of bounds");
  const auto after_first = std::ranges::upper_bound(blocks_, position, {}, &Block::position);
  expect(after_first != blocks_.begin(), "an entry is out of bounds");
  const auto first = after_first - 1;
  auto end = first;
  for (uint64_t covered = first->position; covered < position + size; covered += (end++)->size) {
    expect(end != blocks_.end() && end->position == covered && fits(covered, end->size, UINT64_MAX) &&
               fits(end->offset, end->stored_size, bytes_.size()) &&
               (end->size == end->stored_size || end->size <= kMaxBlockSize),
           "a block is out of bounds");
  }
  return {first, end};
}

std::span<const Archive::Block> Archive::blocks_of(const Entry& entry) const {
  return blocks_between(entry.position, entry.size);
}

uint64_t Archive::stored_size(const Entry& entry) const {
  double total = 0;
  for (const Block& block : blocks_of(entry)) {
    const uint64_t shared =
        std::min(block.position + block.size, entry.position + entry.size) - std::max(block.position, entry.position);
    if (shared > 0) total += static_cast<double>(block.stored_size) * shared / block.size;
  }
  return static_cast<uint64_t>(total);
}

std::string_view Archive::checked_bytes(const Block& block) const {
  const std::string_view stored = bytes_.substr(block.offset, block.stored_size);
  expect(XXH3_64bits(stored.data(), stored.size()) == block.checksum, "a block has the wrong checksum");
  return stored;
}

void Archive::verify() const {
  for (const Block& block : blocks_) checked_bytes(block);
}

void Archive::read_block(const Block& block, char* out) const {
  const std::string_view stored = checked_bytes(block);
  if (block.stored_size == block.size) {
    std::memcpy(out, stored.data(), stored.size());
    return;
  }
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> decoder(ZSTD_createDCtx(), ZSTD_freeDCtx);
  expect(ZSTD_decompressDCtx(decoder.get(), out, block.size, stored.data(), stored.size()) == block.size,
         "a block does not decompress");
}

void Archive::read(const Entry& entry, uint64_t offset, std::span<char> out) const {
  expect(fits(offset, out.size(), entry.size), "a read is out of bounds");
  uint64_t position = entry.position + offset;
  for (const Block& block : blocks_between(position, out.size())) {
    const uint64_t skipped = position - block.position;
    const size_t count = std::min<uint64_t>(block.size - skipped, out.size());
    const auto contents = cached_block(block.checksum, block.size, [&](char* into) { read_block(block, into); });
    std::memcpy(out.data(), contents.get() + skipped, count);
    out = out.subspan(count);
    position += count;
  }
}

std::string Archive::read(const Entry& entry) const {
  blocks_of(entry);  // Checks the size before it is allocated.
  std::string contents(entry.size, '\0');
  read(entry, 0, contents);
  return contents;
}

std::string_view Archive::view(const Entry& entry) const {
  const auto blocks = blocks_of(entry);
  if (blocks.empty()) return {};
  expect(blocks.size() == 1 && blocks[0].stored_size == entry.size, "an entry is not stored whole");
  return bytes_.substr(blocks[0].offset, entry.size);
}

}  // namespace evpack
