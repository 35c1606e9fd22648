// The input is an executable or an archive. Its checksums are corrected first, so that the bounds checks are reached.

#include <xxhash.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "packer/payload/elf.h"
#include "runtime/payload/archive.h"
#include "runtime/payload/code_checksum.h"

namespace evpack {
namespace {

constexpr uint64_t kLargestRead = 1 << 20;

void correct_checksums(std::span<char> bytes) {
  if (bytes.size() < sizeof(Archive::Header)) return;
  auto& header = *reinterpret_cast<Archive::Header*>(bytes.data());
  const size_t blocks_start = sizeof(header) + header.entry_count * sizeof(Archive::Entry);
  const size_t index_size = blocks_start + header.block_count * sizeof(Archive::Block) + header.names_size;
  if (index_size > bytes.size()) return;
  for (auto& block : std::span(reinterpret_cast<Archive::Block*>(bytes.data() + blocks_start), header.block_count)) {
    if (block.offset <= bytes.size() && block.stored_size <= bytes.size() - block.offset)
      block.checksum = XXH3_64bits(bytes.data() + block.offset, block.stored_size);
  }
  header.checksum = Archive::checksum_of_index({bytes.data(), index_size});
}

void unless_damaged(auto use) try { use(); } catch (const DamagedArchive& error) {
  if (std::strlen(error.what()) == 0) std::abort();
}

void read_archive(std::string_view input) {
  std::vector<char> bytes(std::from_range, input);
  correct_checksums(bytes);
  const Archive archive({bytes.data(), bytes.size()});
  for (const Archive::Entry& entry : archive.entries()) {
    unless_damaged([&] { archive.entries_with_prefix(archive.name(archive.at(archive.name(entry)))); });
    unless_damaged([&] { archive.stored_size(entry); });
    unless_damaged([&] {
      if (std::string(archive.view(entry)).size() != entry.size) std::abort();
    });
    if (entry.size > kLargestRead) continue;
    unless_damaged([&] {
      std::string second_half(entry.size / 2, '\0');
      archive.read(entry, entry.size - second_half.size(), second_half);
    });
    unless_damaged([&] { archive.read(entry); });
  }
}

}  // namespace
}  // namespace evpack

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace evpack;
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  unless_damaged([&] { read_archive(input); });
  unless_damaged([&] { read_archive(find_payload(input)); });
  unless_damaged([&] { verify_code(input); });
  return 0;
}
