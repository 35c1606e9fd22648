// A running digest of any algorithm that OpenSSL provides.
#pragma once

#include "runtime/crypto/openssl.h"

namespace evpack::crypto {

class Digest : public Native<Digest> {
 public:
  Digest() : context_(ensure(EVP_MD_CTX_new())) {}

  // Null for an unknown algorithm.
  static std::unique_ptr<Digest> start(std::string_view algorithm);
  std::unique_ptr<Digest> copy() const;
  void add(v8::Local<v8::Value> data, Encoding encoding);
  // Only an extendable-output function takes a length other than its own.
  OwnedBytes finish(std::optional<uint32_t> length);

  const EVP_MD* algorithm() const { return EVP_MD_CTX_get0_md(context_.get()); }

 private:
  DigestContext context_;
};

}  // namespace evpack::crypto
