// OpenSSL's secure heap: memory for private keys that is never swapped out or dumped.
#include <openssl/crypto.h>

#include "runtime/binding/binding.h"

namespace evpack::crypto {
namespace {

// False unless the memory is there, locked and guarded.
bool start(uint32_t size, uint32_t smallest_block) { return CRYPTO_secure_malloc_init(size, smallest_block) == 1; }

std::optional<double> bytes_used() {
  if (CRYPTO_secure_malloc_initialized() == 0) return std::nullopt;
  return static_cast<double>(CRYPTO_secure_used());
}

EVPACK_BINDINGS(crypto_secure_heap, effect<start>("start"), launch_state<bytes_used>("used"));

}  // namespace
}  // namespace evpack::crypto
