// Signing and verifying, of a whole message or of a running digest.
#include <openssl/ec.h>
#include <openssl/rsa.h>

#include "runtime/binding/pooled.h"
#include "runtime/crypto/digest.h"
#include "runtime/crypto/key.h"
#include "runtime/crypto/params.h"

namespace evpack::crypto {
namespace {

using Pair = Pointer<ECDSA_SIG, ECDSA_SIG_free>;

// In IEEE P1363, a DSA or ECDSA signature is r and s, each `width` bytes. A width of zero means no conversion.
OwnedBytes to_p1363(OwnedBytes der, int width) {
  if (width == 0) return der;
  const Pair pair(ensure(from_der(as_text(der.bytes()), d2i_ECDSA_SIG)));
  OwnedBytes joined(2 * width);
  ensure(BN_bn2binpad(ECDSA_SIG_get0_r(pair.get()), joined.data(), width));
  ensure(BN_bn2binpad(ECDSA_SIG_get0_s(pair.get()), joined.data() + width, width));
  return joined;
}

// Empty, and so never valid, if the length is wrong.
OwnedBytes from_p1363(std::string_view signature, size_t width) {
  if (width == 0) return OwnedBytes(signature);
  if (signature.size() != 2 * width) return {};
  const Pair pair(ensure(ECDSA_SIG_new()));
  ECDSA_SIG_set0(pair.get(), big_number(signature.substr(0, width)).release(),
                 big_number(signature.substr(width)).release());
  return der_of(pair.get(), i2d_ECDSA_SIG);
}

BigNumber from_hex(const std::string& digits) {
  BIGNUM* number = nullptr;
  ensure(BN_hex2bn(&number, digits.c_str()));
  return BigNumber(number);
}

// Whether an encoded point of an Edwards curve has an order of 8 or less, which its y coordinate shows.
bool has_small_order(std::string_view point) {
  constexpr size_t kEd25519Size = 32;
  const bool is_25519 = point.size() == kEd25519Size;
  std::string y(point.rbegin(), point.rend());
  y[0] &= 0x7f;  // The sign of x.
  // 2^255 - 19, or 2^448 - 2^224 - 1.
  const BigNumber prime = from_hex(is_25519 ? absl::StrCat("7", std::string(61, 'f'), "ed")
                                            : absl::StrCat(std::string(55, 'f'), "e", std::string(56, 'f')));
  const Pointer<BN_CTX, BN_CTX_free> scratch(ensure(BN_CTX_new()));
  const auto squared = [&](BigNumber number) {
    ensure(BN_mod_sqr(number.get(), number.get(), prime.get(), scratch.get()));
    return number;
  };
  const BigNumber square = squared(big_number(y));
  if (BN_is_zero(square.get()) == 1 || BN_is_one(square.get()) == 1) return true;
  constexpr const char* kOrderEight = "05fc536d880238b13933c6d305acdfd5f098eff289f4c345b027b2c28f95e826";
  return is_25519 && BN_cmp(square.get(), squared(from_hex(kOrderEight)).get()) == 0;
}

// OpenSSL accepts such a key, for which anyone can sign. Web Crypto and Node refuse it, and such a commitment too.
bool is_forgeable(const Key& key, std::string_view signature) {
  const int type = EVP_PKEY_get_base_id(key.get());
  if (type != EVP_PKEY_ED25519 && type != EVP_PKEY_ED448) return false;
  const OwnedBytes point =
      sized_output([&](uint8_t* out, size_t* size) { return EVP_PKEY_get_raw_public_key(key.get(), out, size); });
  return has_small_order(as_text(point.bytes())) || has_small_order(signature.substr(0, point.size()));
}

// An empty name leaves the digest to the key's algorithm.
DigestContext start_message(decltype(EVP_DigestSignInit_ex) prepare, const Key& key, std::string_view digest,
                            const Params& params) {
  const char* name = digest.empty() ? nullptr : EVP_MD_get0_name(ensure(find_digest(digest)));
  enter_openssl();
  DigestContext context(ensure(EVP_MD_CTX_new()));
  EVP_PKEY_CTX* operation = nullptr;
  ensure(prepare(context.get(), &operation, name, nullptr, nullptr, key.get(), nullptr));
  if (!params.empty()) ensure(EVP_PKEY_CTX_set_params(operation, params.get()));
  EVP_MD_CTX_set_flags(context.get(), EVP_MD_CTX_FLAG_FINALISE);
  return context;
}

OwnedBytes sign(const Key& key, const Params& params, int width, std::string_view digest, const std::string& message) {
  const DigestContext context = start_message(EVP_DigestSignInit_ex, key, digest, params);
  return to_p1363(sized_output([&](uint8_t* out, size_t* size) {
                    return EVP_DigestSign(context.get(), out, size, as_bytes(message).data(), message.size());
                  }),
                  width);
}

bool verify(const Key& key, const Params& params, int width, std::string_view digest, const std::string& message,
            const std::string& signature) {
  const DigestContext context = start_message(EVP_DigestVerifyInit_ex, key, digest, params);
  const OwnedBytes der = from_p1363(signature, width);
  return der.size() > 0 &&
         EVP_DigestVerify(context.get(), der.data(), der.size(), as_bytes(message).data(), message.size()) == 1 &&
         !is_forgeable(key, signature);
}

KeyContext start_digest(int (*prepare)(EVP_PKEY_CTX*), const Key& key, const Digest& digest, const Params& params) {
  KeyContext context = key.start_operation();
  ensure(prepare(context.get()));
  if (!params.empty()) ensure(EVP_PKEY_CTX_set_params(context.get(), params.get()));
  ensure(EVP_PKEY_CTX_set_signature_md(context.get(), digest.algorithm()));
  return context;
}

OwnedBytes sign_digest(const Key& key, const Params& params, int width, Digest& digest) {
  const KeyContext context = start_digest(EVP_PKEY_sign_init, key, digest, params);
  const OwnedBytes value = digest.finish(std::nullopt);
  return to_p1363(sized_output([&](uint8_t* out, size_t* size) {
                    return EVP_PKEY_sign(context.get(), out, size, value.data(), value.size());
                  }),
                  width);
}

bool verify_digest(const Key& key, const Params& params, int width, Digest& digest, const std::string& signature) {
  const KeyContext context = start_digest(EVP_PKEY_verify_init, key, digest, params);
  const OwnedBytes value = digest.finish(std::nullopt);
  const OwnedBytes der = from_p1363(signature, width);
  if (width != 0 && der.size() == 0) throw Error("ERR_CRYPTO_OPERATION_FAILED", "Malformed signature");
  return der.size() > 0 && EVP_PKEY_verify(context.get(), der.data(), der.size(), value.data(), value.size()) == 1;
}

EVPACK_BINDINGS(crypto_signature, launch_state<sign>("sign"), pooled<sign>("signLater"), launch_state<verify>("verify"),
                pooled<verify>("verifyLater"), launch_state<sign_digest>("signDigest"),
                launch_state<verify_digest>("verifyDigest"));

}  // namespace
}  // namespace evpack::crypto
