// PKCS #1 v1.5 decryption that gives no padding oracle: bad padding yields a message derived from the key and the
// ciphertext, in the same time as a good one (draft-irtf-cfrg-rsa-guidance). OpenSSL has this only from 3.2.
#include <openssl/rsa.h>

#include "runtime/crypto/key.h"
#include "runtime/crypto/plain_digest.h"

namespace evpack::crypto {
namespace {

constexpr uint32_t kShortestPrefix = 10;  // 0, 2 and eight bytes of padding.
constexpr uint32_t kLengthCandidates = 128;

// All ones or all zeros, for values below 2^31. The barrier keeps the compiler from making a branch of it.
uint32_t mask_if_less(uint32_t left, uint32_t right) {
  uint32_t mask = 0 - ((left - right) >> 31);
  asm("" : "+r"(mask));
  return mask;
}

uint32_t mask_if_equal(uint32_t left, uint32_t right) { return mask_if_less(left ^ right, 1); }
uint32_t choose(uint32_t mask, uint32_t if_set, uint32_t otherwise) { return (mask & if_set) | (~mask & otherwise); }
std::array<uint8_t, 2> two_bytes(size_t value) {
  return {static_cast<uint8_t>(value >> 8), static_cast<uint8_t>(value)};
}

std::vector<uint8_t> expand(const DigestValue& seed, std::string_view label, size_t size) {
  std::vector<uint8_t> output;
  for (size_t block = 0; output.size() < size; block++) {
    PlainHmac hmac(PlainAlgorithm::kSha256, seed.bytes());
    hmac.inner.update(two_bytes(block)).update(as_bytes(label)).update(two_bytes(size * 8));
    output.append_range(hmac.finish().bytes());
  }
  output.resize(size);
  return output;
}

DigestValue seed_for(const Key& key, std::string_view ciphertext, int size) {
  BIGNUM* exponent = nullptr;
  ensure(EVP_PKEY_get_bn_param(key.get(), "d", &exponent));
  const OwnedBytes secret = big_endian(BigNumber(exponent).get(), size);
  PlainHmac hmac(PlainAlgorithm::kSha256, PlainDigest(PlainAlgorithm::kSha256).update(secret.bytes()).finish().bytes());
  OPENSSL_cleanse(secret.data(), secret.size());
  hmac.inner.update(big_endian(big_number(ciphertext).get(), size).bytes());
  return hmac.finish();
}

uint32_t substitute_length(const DigestValue& seed, uint32_t limit) {
  const std::vector<uint8_t> candidates = expand(seed, "length", 2 * kLengthCandidates);
  uint32_t length = 0;
  for (size_t i = 0; i < candidates.size(); i += 2) {
    const uint32_t candidate = (candidates[i] << 8 | candidates[i + 1]) & ((1U << std::bit_width(limit)) - 1);
    length = choose(mask_if_less(candidate, limit), candidate, length);
  }
  return length;
}

OwnedBytes decrypt(const Key& key, const std::string& ciphertext) {
  const KeyContext context = key.start_operation();
  ensure(EVP_PKEY_decrypt_init(context.get()));
  ensure(EVP_PKEY_CTX_set_rsa_padding(context.get(), RSA_NO_PADDING));
  const OwnedBytes decrypted = sized_output([&](uint8_t* out, size_t* size) {
    return EVP_PKEY_decrypt(context.get(), out, size, as_bytes(ciphertext).data(), ciphertext.size());
  });
  const Bytes block = decrypted.bytes();
  const auto size = static_cast<uint32_t>(block.size());
  ensure(size > kShortestPrefix, "The key is too small");

  const DigestValue seed = seed_for(key, ciphertext, static_cast<int>(size));
  const std::vector<uint8_t> substitute = expand(seed, "message", size);

  uint32_t separator = 0;
  for (uint32_t i = size - 1; i >= 2; i--) separator = choose(mask_if_equal(block[i], 0), i, separator);
  const uint32_t good =
      mask_if_equal(block[0], 0) & mask_if_equal(block[1], 2) & ~mask_if_less(separator, kShortestPrefix);
  for (uint32_t i = 0; i < size; i++) block[i] = choose(good, block[i], substitute[i]);
  const uint32_t length = choose(good, size - separator - 1, substitute_length(seed, size - kShortestPrefix));
  return OwnedBytes(block.last(length));
}

EVPACK_BINDINGS(crypto_implicit_rejection, launch_state<decrypt>("decrypt"));

}  // namespace
}  // namespace evpack::crypto
