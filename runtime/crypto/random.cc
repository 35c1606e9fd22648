// Random bytes. The kernel supplies the first of them, so that most programs never start OpenSSL for this.
#include <openssl/rand.h>
#include <uv.h>

#include <atomic>

#include "runtime/binding/pooled.h"
#include "runtime/crypto/openssl.h"

namespace evpack::crypto {
namespace {

// OpenSSL's generator is several times faster than the kernel's, which repays its start at about this many bytes.
constexpr size_t kKernelBudget = size_t{512} << 10;

void fill(Bytes target, double offset, double size) {
  static constinit std::atomic<size_t> drawn = 0;
  if (offset + size > static_cast<double>(target.size())) throw_wrong_type("a range within the buffer");
  const Bytes part = target.subspan(static_cast<size_t>(offset), static_cast<size_t>(size));
  if (part.empty()) return;
  if (drawn.fetch_add(part.size()) + part.size() <= kKernelBudget) {
    check_status(uv_random(nullptr, nullptr, part.data(), part.size(), 0, nullptr), "getrandom");
    return;
  }
  enter_openssl();
  ensure(RAND_bytes_ex(nullptr, part.data(), part.size(), 0));
}

// Formats 16 bytes as a UUID, with the bits of the version and of the variant set (RFC 9562).
v8::Local<v8::String> format_uuid(Bytes source, uint32_t offset, uint32_t version) {
  std::array<uint8_t, 16> bytes;
  if (offset + bytes.size() > source.size()) throw_wrong_type("a range within the buffer");
  std::ranges::copy(source.subspan(offset, bytes.size()), bytes.begin());
  bytes[6] = (bytes[6] & 0x0f) | version << 4;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  char text[36];
  char* cursor = text;
  for (size_t i = 0; i < bytes.size(); i++) {
    if (i == 4 || i == 6 || i == 8 || i == 10) *cursor++ = '-';
    *cursor++ = "0123456789abcdef"[bytes[i] >> 4];
    *cursor++ = "0123456789abcdef"[bytes[i] & 15];
  }
  return latin1_string({text, sizeof text});
}

EVPACK_BINDINGS(crypto_random, launch_state<fill>("fill"), pooled<fill>("fillLater"), pure<format_uuid>("formatUuid"));

}  // namespace
}  // namespace evpack::crypto
