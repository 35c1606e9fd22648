// OpenSSL's named parameters (see provider-signature(7) and its kin), read from a JavaScript object:
//
//   { 'pad-mode': 6, digest: 'sha256', salt: buffer, e: 65537n }
#pragma once

#include <openssl/params.h>

#include "runtime/crypto/openssl.h"

namespace evpack::crypto {

// It owns copies of the values, so it may go to another thread, and wipes them at the end.
class Params {
 public:
  // Leaves out properties that are undefined.
  explicit Params(v8::Local<v8::Value> object);
  Params(Params&&) = default;
  ~Params();

  OSSL_PARAM* get() const { return params_.data(); }
  bool empty() const { return entries_.empty(); }

 private:
  struct Entry {
    std::string name;
    unsigned type;
    std::string value;
  };
  static Entry read_entry(std::string name, v8::Local<v8::Value> value);

  std::vector<Entry> entries_;
  mutable std::vector<OSSL_PARAM> params_;
};

}  // namespace evpack::crypto

template <>
struct evpack::FromJs<evpack::crypto::Params> {
  static crypto::Params read(v8::Local<v8::Value> value) { return crypto::Params(value); }
};
