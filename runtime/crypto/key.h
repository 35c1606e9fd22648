// An asymmetric key. It never changes, so any thread may use it.
#pragma once

#include "runtime/crypto/openssl.h"

namespace evpack::crypto {

class Key : public Native<Key> {
 public:
  explicit Key(KeyPointer key) : key_(std::move(key)) {}

  EVP_PKEY* get() const { return key_.get(); }

  // A fresh context for one operation with this key.
  KeyContext start_operation() const {
    enter_openssl();
    return KeyContext(ensure(EVP_PKEY_CTX_new_from_pkey(nullptr, get(), nullptr)));
  }

 private:
  KeyPointer key_;
};

// Takes ownership. Throws OpenSSL's error for null.
inline std::unique_ptr<Key> adopt_key(EVP_PKEY* key) { return std::make_unique<Key>(KeyPointer(ensure(key))); }

KeyPointer read_private_pem(std::string_view pem, const std::optional<std::string>& passphrase);

}  // namespace evpack::crypto
