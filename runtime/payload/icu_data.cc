// ICU's locale data ships compressed. ICU sees it at its usual symbol, where each item is filled in on first use.
#include <cstring>
#include <mutex>
#include <set>

#include "runtime/payload/payload.h"

// Untouched, it takes no memory.
extern "C" {
alignas(16) char icudt78_dat[EVPACK_ICU_DATA_SIZE];
}

namespace evpack {
namespace {

void fill(size_t offset, size_t size) try {
  [[clang::no_destroy]] static std::mutex mutex;
  [[clang::no_destroy]] static std::set<size_t> filled;
  const std::scoped_lock lock(mutex);
  const Archive::Entry* nested = stdlib_archive().find(kIcuDataEntry);
  if (nested == nullptr || !filled.insert(offset).second) return;
  static const Archive archive(stdlib_archive().view(*nested));
  archive.read(archive.entries()[0], offset, {icudt78_dat + offset, size});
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
  evpack::fill(0, kFirstPart);
  const size_t index = evpack::field_at<uint16_t>(0);
  const size_t first_item = index + evpack::field_at<uint32_t>(index + 2 * sizeof(uint32_t));
  if (first_item > kFirstPart) evpack::fill(kFirstPart, first_item - kFirstPart);
}

extern "C" void evpack_icu_needs_item(const char* start, int32_t length) {
  const size_t offset = start - icudt78_dat;
  if (offset < sizeof(icudt78_dat)) evpack::fill(offset, length < 0 ? sizeof(icudt78_dat) - offset : length);
}
