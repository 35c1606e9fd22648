// The settings, keys and trusted authorities that connections share: tls.SecureContext.
#pragma once

#include <openssl/ssl.h>

#include "runtime/crypto/openssl.h"

namespace evpack::tls {

// A name, an HMAC key and an AES key, of 16 bytes each.
using TicketKeys = std::array<uint8_t, 48>;

class Context : public Native<Context> {
 public:
  Context();

  SSL_CTX* get() const { return context_.get(); }

  // From now on the context trusts this thread's default authorities.
  void trust_defaults();
  // The context's store, which is first made its own if it is shared.
  X509_STORE* own_store();

  // A connection may outlive its context.
  std::shared_ptr<const TicketKeys> ticket_keys() const { return ticket_keys_; }
  void set_ticket_keys(Bytes keys);

 private:
  std::shared_ptr<TicketKeys> ticket_keys_ = std::make_shared<TicketKeys>();
  crypto::Pointer<SSL_CTX, SSL_CTX_free> context_;
  bool shares_store_ = false;
};

}  // namespace evpack::tls
