// Reads the archive format of docs/payload.md: named entries over independently compressed blocks.
#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace evpack {

class DamagedArchive : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A view: the bytes must outlive it. Any thread may read. Every method may throw DamagedArchive.
class Archive {
 public:
  static constexpr std::string_view kMagic = "EVPACK\r\n";
  static constexpr uint32_t kVersion = 1;
  static constexpr uint64_t kMaxBlockSize = 128 << 10;  // For a compressed block.

  enum class Kind : uint16_t { kFile, kDirectory, kSymlink };

  struct Header {
    char magic[8];
    uint32_t version;
    uint32_t entry_count;
    uint32_t block_count;
    uint32_t names_size;
    uint64_t total_size;
    uint64_t checksum;  // Of the fields above, the entries, the blocks and the names.
  };

  struct Entry {
    uint64_t position;  // In the blocks' joined contents.
    uint64_t size;
    uint32_t name_offset;
    uint32_t name_size;
    Kind kind;  // A symlink's contents are its target.
    uint16_t mode;
    uint32_t is_ascii;
  };

  struct Block {
    uint64_t position;
    uint64_t offset;  // From the start of the archive.
    uint64_t size;
    uint64_t stored_size;  // Equal to `size` if the block is not compressed.
    uint64_t checksum;     // Of the stored bytes.
  };

  Archive() = default;
  explicit Archive(std::string_view bytes);

  std::string_view bytes() const { return bytes_; }

  // Sorted by name, bytewise.
  std::span<const Entry> entries() const { return entries_; }
  std::span<const Entry> entries_with_prefix(std::string_view prefix) const;
  const Entry* find(std::string_view name) const;
  const Entry& at(std::string_view name) const;
  std::string_view name(const Entry& entry) const;

  // These check and decompress only the blocks that they need.
  std::string read(const Entry& entry) const;
  void read(const Entry& entry, uint64_t offset, std::span<char> out) const;

  // The bytes of an entry stored without compression, such as a nested archive, in place and unchecked.
  std::string_view view(const Entry& entry) const;

  std::span<const Block> blocks_of(const Entry& entry) const;
  // Past the cache that read() uses. An entry of kMaxBlockSize or more has its blocks to itself.
  void read_block(const Block& block, char* out) const;
  // The entry's share of the archive's size.
  uint64_t stored_size(const Entry& entry) const;

  // Checks every block, and with them the nested archives.
  void verify() const;

  static uint64_t checksum_of_index(std::string_view index);

 private:
  std::string_view checked_bytes(const Block& block) const;
  std::span<const Block> blocks_between(uint64_t position, uint64_t size) const;

  std::string_view bytes_;
  std::span<const Entry> entries_;
  std::span<const Block> blocks_;
  std::string_view names_;
};

}  // namespace evpack
