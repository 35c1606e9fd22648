// What of the runtime is compressed: its deferred code, and with --small nearly all the rest. See docs/payload.md.
#pragma once

#include <elf.h>

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

namespace evpack {

// A nested archive, with each part's zstd frame under its number.
inline constexpr std::string_view kDeferredCodeSection = "deferred-code";

// The section evpack_deferred_parts is a table of these addresses, which lie on pages' boundaries.
struct DeferredPart {
  uint64_t start;
  uint64_t end;
};

// The end of a segment, which the file leaves out.
struct PackedPart {
  uint64_t segment_address;
  uint64_t address;  // On a page's boundary.
  uint64_t size;
  uint64_t frame_size;
};

// The start of the section .packed. The parts' zstd frames follow, in this order. All zeros in any other runtime.
struct PackedRuntime {
  PackedPart constants;
  PackedPart code;
  uint64_t checksum;  // So that damage is not taken for an address.
};

[[gnu::always_inline]] inline uint64_t checksum_of(const PackedPart& constants, const PackedPart& code) {
  uint64_t sum = 0;
  for (const PackedPart& part : {constants, code})
    sum += part.segment_address + part.address + part.size + part.frame_size;
  return sum;
}

// Calls of one function compress better if they all hold its address, and not their distance from it. With a
// `direction` of 1 this turns each distance into an address, and with -1 back again. Any bytes come back as they were.
[[gnu::always_inline]] inline void convert_calls(std::span<char> code, uint16_t machine, int direction) {
  constexpr uint32_t kDistance = (1 << 26) - 1;
  uint32_t word = 0;
  if (machine == EM_AARCH64) {
    constexpr uint32_t kCall = 0x94000000;
    for (size_t index = 0; index < code.size() / sizeof(word); index++) {
      std::memcpy(&word, &code[index * sizeof(word)], sizeof(word));
      if ((word & ~kDistance) != kCall) continue;
      word = kCall | ((word + direction * index) & kDistance);
      std::memcpy(&code[index * sizeof(word)], &word, sizeof(word));
    }
    return;
  }
  constexpr char kCall = '\xe8';
  constexpr uint32_t kSign = kDistance + 1;
  for (size_t place = 0; place + sizeof(word) < code.size(); place += sizeof(word)) {
    const void* call = std::memchr(&code[place], kCall, code.size() - sizeof(word) - place);
    if (call == nullptr) return;
    place = static_cast<const char*>(call) + 1 - code.data();
    std::memcpy(&word, &code[place], sizeof(word));
    // No call goes further, so the byte was part of another instruction.
    if (word + kSign >= 2 * kSign) continue;
    word = (word + kSign + direction * place) % (2 * kSign) - kSign;
    std::memcpy(&code[place], &word, sizeof(word));
  }
}

}  // namespace evpack
