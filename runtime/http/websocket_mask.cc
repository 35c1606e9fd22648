// binding('websocket'): the masking of RFC 6455, 5.3.
#include <cstring>

#include "runtime/binding/binding.h"
#include "runtime/engine/processor/wide_vectors.h"

namespace evpack::http {
namespace {

Bytes part_of(Bytes bytes, double start, double size) {
  if (!(start >= 0 && size >= 0 && start + size <= static_cast<double>(bytes.size()))) {
    throw_wrong_type("a range within the buffer");
  }
  return bytes.subspan(static_cast<size_t>(start), static_cast<size_t>(size));
}

// The three buffers may overlap.
void mask(Bytes source, Bytes key_holder, double key_start, Bytes output, double start, double size) {
  const Bytes from = part_of(source, 0, size);
  const Bytes to = part_of(output, start, size);
  uint32_t key = 0;
  std::memcpy(&key, part_of(key_holder, key_start, sizeof key).data(), sizeof key);
  if (to.data() != from.data() && !to.empty()) std::memmove(to.data(), from.data(), to.size());

  with_wide_vectors([to, key] {
    const size_t whole = to.size() / sizeof key * sizeof key;
    for (size_t at = 0; at < whole; at += sizeof key) {
      uint32_t word = 0;
      std::memcpy(&word, &to[at], sizeof word);
      word ^= key;
      std::memcpy(&to[at], &word, sizeof word);
    }
    for (size_t at = whole; at < to.size(); at++) to[at] ^= key >> (at - whole) * 8;
  });
}

}  // namespace

EVPACK_BINDINGS(websocket, pure<mask>("mask"));

}  // namespace evpack::http
