// What the writer of a heap image tells the launch. An offset counts from the start of V8's cage of 4 GB.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace evpack::image {

// V8 fills the cage from below, so nothing is here yet when the main thread starts.
inline constexpr uint32_t kBase = 0xE000'0000;

struct Page {
  uint32_t space;  // V8's AllocationSpace.
  uint32_t start;  // Of its objects.
  uint32_t end;
};

// How the functions that share a handle are called.
struct DispatchEntry {
  uint32_t handle_step;  // From the entry before.
  uint16_t builtin;
  uint16_t parameter_count;
};

// An address outside the heap, by its number among V8's external references or ours.
struct Reference {
  uint32_t place;
  uint32_t index : 31;
  uint32_t is_ours : 1;
};

struct Buffer {
  uint32_t object;
  uint32_t size;
  uint32_t max_size;
};

// All that depends on the process, and so is left out of the pages. `List` is a vector or a span.
template <template <class> class List>
struct Fixups {
  List<Page> pages;
  List<uint32_t> roots;  // Compressed values, as the next two are.
  List<uint32_t> startup_cache;
  List<uint32_t> shared_cache;
  List<DispatchEntry> dispatch_entries;
  List<Page> string_runs;          // Nothing but internalized strings.
  List<uint32_t> other_strings;    // The rest of the string table.
  List<Reference> pointers;        // `place` is a slot.
  List<Reference> string_sources;  // `place` is an external string.
  List<Buffer> buffers;
  List<char> buffer_contents;
  List<uint32_t> views;
  List<uint32_t> hash_tables;
  List<uint32_t> contexts;

  void for_each(auto visit) {
    auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n] = *this;
    [&](auto&... lists) { (visit(lists), ...); }(a, b, c, d, e, f, g, h, i, j, k, l, m, n);
  }
};

template <class T>
using Owned = std::vector<T>;
template <class T>
using Viewed = std::span<const T>;

// Each list is its size in bytes, and its items, padded to four bytes.
inline std::string encode(Fixups<Owned>& fixups) {
  std::string bytes;
  fixups.for_each([&](const auto& list) {
    const auto size = static_cast<uint32_t>(std::span(list).size_bytes());
    bytes.append(reinterpret_cast<const char*>(&size), sizeof(size));
    bytes.append(reinterpret_cast<const char*>(list.data()), size);
    bytes.resize(__builtin_align_up(bytes.size(), sizeof(size)));
  });
  return bytes;
}

inline Fixups<Viewed> decode(const char* bytes) {
  Fixups<Viewed> fixups;
  fixups.for_each([&]<class T>(Viewed<T>& list) {
    const uint32_t size = *reinterpret_cast<const uint32_t*>(bytes);
    list = {reinterpret_cast<const T*>(bytes + sizeof(size)), size / sizeof(T)};
    bytes += sizeof(size) + __builtin_align_up(size, sizeof(size));
  });
  return fixups;
}

}  // namespace evpack::image
