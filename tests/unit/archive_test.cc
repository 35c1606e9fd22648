#include "runtime/payload/archive.h"

#include <gtest/gtest.h>

#include <random>

#include "packer/payload/archive_writer.h"

namespace evpack {
namespace {

std::vector<ArchiveItem> random_items(std::mt19937& random) {
  std::vector<ArchiveItem> items;
  for (int i = 0, count = 1 + static_cast<int>(random() % 12); i < count; i++) {
    std::string contents(random() % (size_t{1} << random() % 19), '\0');
    const unsigned alphabet = random() % 2 == 0 ? 4 : 256;
    for (char& byte : contents) byte = static_cast<char>(random() % alphabet);
    items.push_back({.name = std::to_string(random() % 100) + "/" + std::to_string(i),
                     .contents = contents,
                     .compress = random() % 4 != 0});
  }
  return items;
}

TEST(Archive, ASubsetReadsBackWhatItKeepsAndHasNoRoomForTheRest) {
  std::mt19937 random(2);  // NOLINT(bugprone-random-generator-seed): the cases must repeat.
  for (int round = 0; round < 20; round++) {
    const auto items = random_items(random);
    const std::string whole = write_archive(items);
    const auto is_kept = [&](std::string_view name) { return (name.back() + round) % 2 == 0; };
    const std::string bytes = subset_of(Archive(whole), is_kept);
    const Archive subset(bytes);
    subset.verify();
    for (const ArchiveItem& item : items) {
      const Archive::Entry* entry = subset.find(item.name);
      ASSERT_EQ(entry != nullptr, is_kept(item.name));
      if (entry != nullptr) ASSERT_EQ(subset.read(*entry), item.contents);
    }
    EXPECT_EQ(subset_of(Archive(whole), [](auto) { return true; }), whole);
    EXPECT_EQ(subset_of(Archive(whole), [](auto) { return false; }).size(), sizeof(Archive::Header));
  }
}

TEST(Archive, StoresEqualFilesOnce) {
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed): the cases must repeat.
  std::string contents(300'000, '\0');
  for (char& byte : contents) byte = static_cast<char>(random());
  const std::string bytes = write_archive({{"a", contents}, {"b", "between"}, {"c", contents}});
  EXPECT_LT(bytes.size(), contents.size() + 1000);
  const Archive archive(bytes);
  EXPECT_EQ(archive.read(archive.at("b")), "between");
  EXPECT_EQ(archive.read(archive.at("c")), contents);
}

TEST(Archive, ReadsBackAnyRangeOfWhatWasWritten) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the cases must repeat.
  for (int round = 0; round < 40; round++) {
    const auto items = random_items(random);
    const std::string bytes = write_archive(items);
    const Archive archive(bytes);
    for (const ArchiveItem& item : items) {
      const Archive::Entry& entry = archive.at(item.name);
      ASSERT_EQ(archive.read(entry), item.contents);
      const size_t start = random() % (entry.size + 1);
      std::string part(random() % (entry.size - start + 1), '\0');
      archive.read(entry, start, part);
      ASSERT_EQ(part, item.contents.substr(start, part.size()));
    }
  }
}

TEST(Archive, NeverReturnsDamagedBytes) {
  const std::string text(1000, 'x');
  const std::string whole = write_archive({{"a", text}});
  size_t refused = 0;
  for (size_t i = 0; i < whole.size(); i++) {
    std::string damaged = whole;
    damaged[i] ^= 0x10;
    try {
      const Archive archive(damaged);
      std::string contents(text.size(), '\0');
      archive.read_block(archive.blocks_of(archive.at("a"))[0], contents.data());
      ASSERT_EQ(contents, text);
    } catch (const DamagedArchive&) {
      refused++;
    }
  }
  constexpr size_t kMostPadding = 14;
  EXPECT_GE(refused, whole.size() - kMostPadding);
}

TEST(Archive, RefusesEveryTruncation) {
  const std::string whole = write_archive({{"a", "one"}, {"b", "two"}});
  for (size_t size = 0; size < whole.size(); size++) {
    EXPECT_THROW(Archive(std::string_view(whole).substr(0, size)), DamagedArchive);
  }
}

}  // namespace
}  // namespace evpack
