// ICU's locale data ships compressed. ICU sees it at its usual symbol, where each item is filled in on first use.
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <optional>
#include <set>
#include <utility>

#include "runtime/payload/payload.h"

// Untouched, it takes no memory.
extern "C" {
alignas(16) char icudt78_dat[EVPACK_ICU_DATA_SIZE];
}

namespace evpack {
namespace {

// Null if the app was built without it.
const Archive* open_part(size_t index) {
  [[clang::no_destroy]] static std::optional<Archive> parts[std::size(section::kLocaleData)];
  if (!parts[index]) parts[index] = open_section(section::kLocaleData[index]);
  return parts[index]->entries().empty() ? nullptr : &*parts[index];
}

// Each part has the layout of the whole, with zeros for the others' items. An item starts with its header's size.
const Archive* part_with_item(size_t offset) {
  for (size_t index = 0; index < std::size(section::kLocaleData); index++) {
    const Archive* part = open_part(index);
    std::array<char, sizeof(uint16_t)> header_size{};
    if (part != nullptr) part->read(part->entries()[0], offset, header_size);
    if (header_size != decltype(header_size){}) return part;
  }
  return nullptr;
}

// ICU takes an item without a header for a missing one, and falls back to the parent locale.
void report_left_out() {
  static bool was_reported = false;
  if (std::exchange(was_reported, true)) return;
  dprintf(STDERR_FILENO,
          "%s: warning: code that the build did not see needs locale data that was left out, so its results may differ "
          "from Node's. To pack all of it, mention Intl.Segmenter in the app's code, even in a comment.\n",
          program_invocation_short_name);
}

// `item` is where the item that holds the range starts. The package itself is the one at 0.
void fill(size_t item, size_t offset, size_t size) try {
  [[clang::no_destroy]] static std::mutex mutex;
  [[clang::no_destroy]] static std::set<size_t> filled;
  const std::scoped_lock lock(mutex);
  if (open_part(0) == nullptr || !filled.insert(offset).second) return;
  const Archive* part = part_with_item(item);
  if (part == nullptr) return report_left_out();
  part->read(part->entries()[0], offset, {icudt78_dat + offset, size});
} catch (const DamagedArchive& error) {
  exit_damaged(error);
}

template <class T>
size_t field_at(size_t offset) {
  T value;
  std::memcpy(&value, icudt78_dat + offset, sizeof(value));
  return value;
}

}  // namespace
}  // namespace evpack

// Called by cmake/engine/patches/11-compressed-icu-data.patch.

extern "C" void evpack_icu_needs_index() {
  // The header starts with its size. A count follows it, then each item's offsets of name and data, then the names.
  constexpr size_t kFirstPart = 4096;
  evpack::fill(0, 0, kFirstPart);
  const size_t index = evpack::field_at<uint16_t>(0);
  const size_t first_item = index + evpack::field_at<uint32_t>(index + 2 * sizeof(uint32_t));
  if (first_item > kFirstPart) evpack::fill(0, kFirstPart, first_item - kFirstPart);
}

extern "C" void evpack_icu_needs_item(const char* start, int32_t length) {
  const size_t offset = start - icudt78_dat;
  if (offset < sizeof(icudt78_dat)) evpack::fill(offset, offset, length < 0 ? sizeof(icudt78_dat) - offset : length);
}
