// TurboSHAKE and KangarooTwelve (RFC 9861). OpenSSL has only the 24-round form of their permutation.
#include <array>
#include <bit>

#include "runtime/binding/pooled.h"
#include "runtime/crypto/openssl.h"

namespace evpack::crypto {
namespace {

using Lanes = std::array<uint64_t, 25>;

// Those of the last 12 rounds of Keccak-f[1600].
constexpr uint64_t kRoundConstants[] = {
    0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
    0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
};

// FIPS 202, 3.2. The lane (x, y) is at x + 5y.
void permute(Lanes& lanes) {
  for (const uint64_t constant : kRoundConstants) {
    std::array<uint64_t, 5> parity = {};
    for (int i = 0; i < 25; i++) parity[i % 5] ^= lanes[i];
    for (int i = 0; i < 25; i++) lanes[i] ^= parity[(i + 4) % 5] ^ std::rotl(parity[(i + 1) % 5], 1);

    Lanes moved = {lanes[0]};
    for (int step = 0, x = 1, y = 0; step < 24; step++) {
      const uint64_t rotated = std::rotl(lanes[x + 5 * y], (step + 1) * (step + 2) / 2);
      x = std::exchange(y, (2 * x + 3 * y) % 5);
      moved[x + 5 * y] = rotated;
    }
    for (int i = 0; i < 25; i++) {
      const int row = i - i % 5;
      lanes[i] = moved[i] ^ (~moved[row + (i + 1) % 5] & moved[row + (i + 2) % 5]);
    }
    lanes[0] ^= constant;
  }
}

// `strength` is 128 or 256.
OwnedBytes turboshake(uint32_t strength, std::string_view message, uint32_t domain, size_t length) {
  const size_t rate = sizeof(Lanes) - strength / 4;
  Lanes lanes = {};
  const std::span state(reinterpret_cast<uint8_t*>(lanes.data()), rate);
  for (;; message.remove_prefix(rate)) {
    const auto block = as_bytes(message.substr(0, rate));
    for (size_t i = 0; i < block.size(); i++) state[i] ^= block[i];
    if (block.size() < rate) break;
    permute(lanes);
  }
  state[message.size()] ^= domain;
  state.back() ^= 0x80;

  OwnedBytes output(length);
  for (size_t done = 0; done < length; done += rate) {
    permute(lanes);
    std::ranges::copy(state.first(std::min(rate, length - done)), output.data() + done);
  }
  return output;
}

// Big-endian without leading zeros, then the count of those bytes.
std::string encode_length(size_t length) {
  std::string bytes;
  for (; length > 0; length >>= 8) bytes.insert(bytes.begin(), static_cast<char>(length));
  return bytes + static_cast<char>(bytes.size());
}

OwnedBytes kangaroo_twelve(uint32_t strength, std::string message, std::string_view customization, size_t length) {
  constexpr size_t kChunk = 8192;
  constexpr uint32_t kSingleNode = 0x07;
  constexpr uint32_t kLeaf = 0x0b;
  constexpr uint32_t kFinalNode = 0x06;
  absl::StrAppend(&message, customization, encode_length(customization.size()));
  if (message.size() <= kChunk) return turboshake(strength, message, kSingleNode, length);

  std::string node = message.substr(0, kChunk).append("\x03\0\0\0\0\0\0\0", 8);
  for (size_t start = kChunk; start < message.size(); start += kChunk) {
    node += as_text(turboshake(strength, std::string_view(message).substr(start, kChunk), kLeaf, strength / 4).bytes());
  }
  absl::StrAppend(&node, encode_length((message.size() - 1) / kChunk), "\xff\xff");
  return turboshake(strength, node, kFinalNode, length);
}

EVPACK_BINDINGS(crypto_turboshake, pooled<turboshake>("turboshakeLater"), pooled<kangaroo_twelve>("kangarooLater"));

}  // namespace
}  // namespace evpack::crypto
