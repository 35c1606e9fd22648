// Keys to and from PEM and DER. `structure` is spki, pkcs1, pkcs8 or sec1.
#include <openssl/encoder.h>
#include <openssl/pem.h>

#include "runtime/crypto/key.h"

namespace evpack::crypto {

KeyPointer read_private_pem(std::string_view pem, const std::optional<std::string>& passphrase) {
  // Token libraries try each HMAC secret as a key first, and OpenSSL sets up all its decoders before it looks.
  if (!pem.contains("-----BEGIN ")) {
    ERR_raise(ERR_LIB_OSSL_DECODER, ERR_R_UNSUPPORTED);
    throw OpenSslError();
  }
  void* argument = const_cast<std::optional<std::string>*>(&passphrase);
  return KeyPointer(ensure(PEM_read_bio_PrivateKey(read_from(pem).get(), nullptr, supply_passphrase, argument)));
}

namespace {

std::optional<std::string> pem_block(std::string_view pem, const char* label) {
  auto der = read_pem_block(read_from(pem), label);
  ERR_clear_error();
  return der;
}

EVP_PKEY* read_public_der(std::string_view der, std::string_view structure) {
  if (structure == "spki") return from_der(der, d2i_PUBKEY);
  const uint8_t* cursor = as_bytes(der).data();
  return d2i_PublicKey(EVP_PKEY_RSA, nullptr, &cursor, static_cast<long>(der.size()));
}

std::unique_ptr<Key> read_private_der(std::string_view der, std::string_view structure,
                                      const std::optional<std::string>& passphrase) {
  if (structure != "pkcs8") {
    const uint8_t* cursor = as_bytes(der).data();
    const int type = structure == "sec1" ? EVP_PKEY_EC : EVP_PKEY_RSA;
    return adopt_key(d2i_PrivateKey(type, nullptr, &cursor, static_cast<long>(der.size())));
  }
  if (const Pointer<X509_SIG, X509_SIG_free> encrypted(from_der(der, d2i_X509_SIG)); encrypted != nullptr) {
    if (!passphrase) {
      throw Error(Error::Type::kTypeError, "ERR_MISSING_PASSPHRASE", "Passphrase required for encrypted key");
    }
    void* argument = const_cast<std::optional<std::string>*>(&passphrase);
    return adopt_key(d2i_PKCS8PrivateKey_bio(read_from(der).get(), nullptr, supply_passphrase, argument));
  }
  ERR_clear_error();
  const Pointer<PKCS8_PRIV_KEY_INFO, PKCS8_PRIV_KEY_INFO_free> info(ensure(from_der(der, d2i_PKCS8_PRIV_KEY_INFO)));
  return adopt_key(EVP_PKCS82PKEY(info.get()));
}

// An empty structure means PEM, which names its own.
std::unique_ptr<Key> read_private(const std::string& data, std::string_view structure,
                                  const std::optional<std::string>& passphrase) {
  enter_openssl();
  if (!structure.empty()) return read_private_der(data, structure, passphrase);
  return std::make_unique<Key>(read_private_pem(data, passphrase));
}

// Also takes a certificate or a private key.
std::unique_ptr<Key> read_public(const std::string& data, std::string_view structure,
                                 const std::optional<std::string>& passphrase) {
  enter_openssl();
  if (structure.empty()) {
    if (const auto der = pem_block(data, PEM_STRING_PUBLIC)) return adopt_key(read_public_der(*der, "spki"));
    if (const auto der = pem_block(data, PEM_STRING_RSA_PUBLIC)) return adopt_key(read_public_der(*der, "pkcs1"));
    if (const auto der = pem_block(data, PEM_STRING_X509)) {
      return adopt_key(X509_get_pubkey(X509Pointer(ensure(from_der(*der, d2i_X509))).get()));
    }
  } else if (structure == "spki" || structure == "pkcs1") {
    EVP_PKEY* key = read_public_der(data, structure);
    if (key != nullptr || structure == "spki") return adopt_key(key);
  }
  return read_private(data, structure, passphrase);
}

OwnedBytes write(const Key& key, bool with_private, bool as_pem, std::string_view structure,
                 const std::optional<std::string>& cipher, const std::optional<std::string>& passphrase) {
  enter_openssl();
  const Bio output = memory_bio();
  // The encoder takes an empty passphrase for a missing one, in this one format.
  if (cipher && passphrase && structure != "pkcs8") {
    ensure(PEM_write_bio_PrivateKey_traditional(output.get(), key.get(), ensure(find_cipher(*cipher)),
                                                as_bytes(*passphrase).data(), static_cast<int>(passphrase->size()),
                                                nullptr, nullptr));
    return OwnedBytes(written_to(output));
  }
  const char* layout = structure == "spki"    ? "SubjectPublicKeyInfo"
                       : structure == "pkcs8" ? "PrivateKeyInfo"
                                              : "type-specific";
  const Pointer<OSSL_ENCODER_CTX, OSSL_ENCODER_CTX_free> encoder(ensure(OSSL_ENCODER_CTX_new_for_pkey(
      key.get(), with_private ? EVP_PKEY_KEYPAIR : EVP_PKEY_PUBLIC_KEY, as_pem ? "PEM" : "DER", layout, nullptr)));
  if (cipher) {
    const EVP_CIPHER* method = ensure(find_cipher(*cipher));
    ensure(OSSL_ENCODER_CTX_set_cipher(encoder.get(), EVP_CIPHER_get0_name(method), nullptr));
    ensure(OSSL_ENCODER_CTX_set_pem_password_cb(encoder.get(), supply_passphrase,
                                                const_cast<std::optional<std::string>*>(&passphrase)));
  }
  ensure(OSSL_ENCODER_to_bio(encoder.get(), output.get()), "Failed to encode the key");
  return OwnedBytes(written_to(output));
}

EVPACK_BINDINGS(crypto_key_formats, launch_state<read_private>("readPrivate"), launch_state<read_public>("readPublic"),
                launch_state<write>("write"));

}  // namespace
}  // namespace evpack::crypto
