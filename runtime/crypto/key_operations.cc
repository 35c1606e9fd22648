// Encryption, key agreement and encapsulation with asymmetric keys.
#include "runtime/binding/pooled.h"
#include "runtime/crypto/key.h"
#include "runtime/crypto/params.h"

namespace evpack::crypto {
namespace {

template <auto prepare, auto apply>
OwnedBytes transform(const Key& key, const Params& params, const std::string& input) {
  const KeyContext context = key.start_operation();
  ensure(prepare(context.get()));
  if (!params.empty()) ensure(EVP_PKEY_CTX_set_params(context.get(), params.get()));
  return sized_output([&](uint8_t* out, size_t* size) {
    return apply(context.get(), out, size, as_bytes(input).data(), input.size());
  });
}

constexpr auto encrypt = transform<EVP_PKEY_encrypt_init, EVP_PKEY_encrypt>;
constexpr auto decrypt = transform<EVP_PKEY_decrypt_init, EVP_PKEY_decrypt>;
constexpr auto private_encrypt = transform<EVP_PKEY_sign_init, EVP_PKEY_sign>;
constexpr auto public_decrypt = transform<EVP_PKEY_verify_recover_init, EVP_PKEY_verify_recover>;

OwnedBytes agree(const Key& own, const Key& peer) {
  const KeyContext context = own.start_operation();
  ensure(EVP_PKEY_derive_init(context.get()));
  // Keeps the leading zeros of a finite-field secret. The curves always keep theirs.
  unsigned padded = 1;
  const OSSL_PARAM padding[] = {OSSL_PARAM_uint("pad", &padded), OSSL_PARAM_END};
  if (EVP_PKEY_is_a(own.get(), "DH") == 1) ensure(EVP_PKEY_CTX_set_params(context.get(), padding));
  ensure(EVP_PKEY_derive_set_peer(context.get(), peer.get()));
  return sized_output([&](uint8_t* out, size_t* size) { return EVP_PKEY_derive(context.get(), out, size); });
}

// The shared key, then the ciphertext.
std::vector<OwnedBytes> encapsulate(const Key& key) {
  const KeyContext context = key.start_operation();
  size_t secret_size = 0;
  size_t sealed_size = 0;
  ensure(EVP_PKEY_encapsulate_init(context.get(), nullptr));
  ensure(EVP_PKEY_encapsulate(context.get(), nullptr, &sealed_size, nullptr, &secret_size));
  std::vector<OwnedBytes> parts;
  parts.emplace_back(secret_size);
  parts.emplace_back(sealed_size);
  ensure(EVP_PKEY_encapsulate(context.get(), parts[1].data(), &sealed_size, parts[0].data(), &secret_size));
  parts[0].resize(secret_size);
  parts[1].resize(sealed_size);
  return parts;
}

int prepare_decapsulation(EVP_PKEY_CTX* context) { return EVP_PKEY_decapsulate_init(context, nullptr); }
constexpr auto decapsulate = transform<prepare_decapsulation, EVP_PKEY_decapsulate>;

EVPACK_BINDINGS(crypto_key_operations, launch_state<encrypt>("encrypt"), pooled<encrypt>("encryptLater"),
                launch_state<decrypt>("decrypt"), pooled<decrypt>("decryptLater"),
                launch_state<private_encrypt>("privateEncrypt"), launch_state<public_decrypt>("publicDecrypt"),
                launch_state<agree>("agree"), pooled<agree>("agreeLater"), launch_state<encapsulate>("encapsulate"),
                pooled<encapsulate>("encapsulateLater"), launch_state<decapsulate>("decapsulate"),
                pooled<decapsulate>("decapsulateLater"));

}  // namespace
}  // namespace evpack::crypto
