// The certificate authorities that a context trusts when it names none.
#pragma once

#include "runtime/crypto/openssl.h"

namespace evpack::tls {

using Store = crypto::Pointer<X509_STORE, X509_STORE_free>;

// One store that this thread's contexts share. Add nothing to it.
X509_STORE* shared_default_store();

// The same authorities, in a store of the caller's own.
Store make_default_store();

}  // namespace evpack::tls
