// An X.509 certificate, and the containers that certificates come in.
#pragma once

#include "runtime/crypto/openssl.h"

namespace evpack::crypto {

class Certificate : public Native<Certificate> {
 public:
  explicit Certificate(X509Pointer certificate) : certificate_(std::move(certificate)) {}

  // Adds a reference. Null for null.
  static std::unique_ptr<Certificate> share(X509* certificate);

  X509* get() const { return certificate_.get(); }

 private:
  X509Pointer certificate_;
};

// The certificates up to the end of the text or the first bad one. OpenSSL's error queue tells which it was.
std::vector<X509Pointer> read_pem_certificates(std::string_view pem);

// Throws unless the last read of PEM failed only because it reached the end of its text.
void ensure_end_of_pem();

// From among the candidates, which may be null, or else from the store.
X509Pointer find_issuer(X509* certificate, const STACK_OF(X509) * candidates, X509_STORE* store);

struct Pkcs12 {
  KeyPointer key;
  X509Pointer certificate;
  X509List others;
};

// Empty if the bytes are something else. Throws for a wrong passphrase or an unsupported cipher.
std::optional<Pkcs12> read_pkcs12(std::string_view der, const std::optional<std::string>& passphrase);

}  // namespace evpack::crypto
