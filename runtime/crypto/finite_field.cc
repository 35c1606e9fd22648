// Primes and classic Diffie-Hellman. Numbers are big-endian bytes.
#include <openssl/dh.h>

#include "runtime/binding/pooled.h"
#include "runtime/crypto/openssl.h"

namespace evpack::crypto {
namespace {

using Group = Pointer<DH, DH_free>;

BigNumber optional_number(const std::optional<std::string>& bytes) { return bytes ? big_number(*bytes) : nullptr; }

OwnedBytes generate_prime(int bits, bool safe, const std::optional<std::string>& modulus,
                          const std::optional<std::string>& remainder) {
  enter_openssl();
  const BigNumber prime(ensure(BN_new()));
  ensure(BN_generate_prime_ex(prime.get(), bits, safe, optional_number(modulus).get(), optional_number(remainder).get(),
                              nullptr));
  return big_endian(prime.get());
}

bool is_prime(const std::string& candidate, int rounds) {
  enter_openssl();
  const int verdict = BN_is_prime_ex(big_number(candidate).get(), rounds, nullptr, nullptr);
  ensure(verdict >= 0);
  return verdict == 1;
}

// The MODP groups of RFC 2409 and RFC 3526, whose generator is 2.
std::optional<OwnedBytes> named_prime(std::string_view name) {
  constexpr std::pair<std::string_view, BIGNUM* (*)(BIGNUM*)> kGroups[] = {
      {"modp1", BN_get_rfc2409_prime_768},   {"modp2", BN_get_rfc2409_prime_1024},
      {"modp5", BN_get_rfc3526_prime_1536},  {"modp14", BN_get_rfc3526_prime_2048},
      {"modp15", BN_get_rfc3526_prime_3072}, {"modp16", BN_get_rfc3526_prime_4096},
      {"modp17", BN_get_rfc3526_prime_6144}, {"modp18", BN_get_rfc3526_prime_8192}};
  for (const auto& [known, make] : kGroups) {
    if (known == name) return big_endian(BigNumber(ensure(make(nullptr))).get());
  }
  return std::nullopt;
}

OwnedBytes generate_group_prime(int bits, int generator) {
  enter_openssl();
  const Group group(ensure(DH_new()));
  ensure(DH_generate_parameters_ex(group.get(), bits, generator, nullptr));
  return big_endian(DH_get0_p(group.get()));
}

Group make_group(std::string_view prime, std::string_view generator, const std::optional<std::string>& private_key) {
  enter_openssl();
  BigNumber base = big_number(generator);
  if (BN_is_zero(base.get()) == 1 || BN_is_one(base.get()) == 1) {
    ERR_raise(ERR_LIB_DH, DH_R_BAD_GENERATOR);
    throw OpenSslError();
  }
  Group group(ensure(DH_new()));
  ensure(DH_set0_pqg(group.get(), big_number(prime).release(), nullptr, base.release()));
  DH_set0_key(group.get(), nullptr, optional_number(private_key).release());
  return group;
}

// Throws for a bad generator. Only a thorough check, which is slow, returns DH_check's flags.
int check_group(const std::string& prime, const std::string& generator, bool thorough) {
  const Group group = make_group(prime, generator, std::nullopt);
  int flags = 0;
  if (thorough) DH_check(group.get(), &flags);
  return flags;
}

// The private key, then the public one. A private key that is given is kept.
v8::Local<v8::Array> generate_keys(const std::string& prime, const std::string& generator,
                                   const std::optional<std::string>& private_key) {
  const Group group = make_group(prime, generator, private_key);
  if (DH_generate_key(group.get()) != 1) throw Error("ERR_CRYPTO_OPERATION_FAILED", "Key generation failed");
  return array_of(big_endian(DH_get0_priv_key(group.get())), big_endian(DH_get0_pub_key(group.get())));
}

OwnedBytes compute_secret(const std::string& prime, const std::string& generator,
                          const std::optional<std::string>& private_key, const std::string& peer_key) {
  const Group group = make_group(prime, generator, private_key);
  const BigNumber peer = big_number(peer_key);
  int flags = 0;
  DH_check_pub_key(group.get(), peer.get(), &flags);
  if ((flags & (DH_CHECK_PUBKEY_TOO_SMALL | DH_CHECK_PUBKEY_TOO_LARGE)) != 0) {
    throw Error(Error::Type::kRangeError, "ERR_CRYPTO_INVALID_KEYLEN",
                (flags & DH_CHECK_PUBKEY_TOO_SMALL) != 0 ? "Supplied key is too small" : "Supplied key is too large");
  }
  if (!private_key) throw Error("ERR_CRYPTO_INVALID_STATE", "Cannot compute shared secret without a private key");
  OwnedBytes secret(DH_size(group.get()));
  if (DH_compute_key_padded(secret.data(), peer.get(), group.get()) <= 0) {
    throw Error(Error::Type::kRangeError, "ERR_CRYPTO_INVALID_KEYTYPE", "Invalid key type");
  }
  return secret;
}

EVPACK_BINDINGS(crypto_finite_field, launch_state<generate_prime>("generatePrime"),
                pooled<generate_prime>("generatePrimeLater"), launch_state<is_prime>("isPrime"),
                pooled<is_prime>("isPrimeLater"), launch_state<named_prime>("namedPrime"),
                launch_state<generate_group_prime>("generateGroupPrime"), launch_state<check_group>("checkGroup"),
                launch_state<generate_keys>("generateKeys"), launch_state<compute_secret>("computeSecret"));

}  // namespace
}  // namespace evpack::crypto
