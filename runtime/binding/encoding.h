// Strings to bytes and back, in each of Buffer's encodings.
#pragma once

#include <v8.h>

#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/binding/bytes.h"

namespace evpack {

// kBuffer asks for bytes, and reads text as UTF-8.
// Shared as internal/enums/encoding.
enum class Encoding : uint8_t { kUtf8, kUtf16le, kLatin1, kAscii, kBase64, kBase64Url, kHex, kBuffer };

// How many bytes the string stands for. For hex and base64 it is an upper bound, as they skip or stop at bad input.
size_t byte_length(v8::Local<v8::String> string, Encoding encoding);

// Writes as many whole characters as fit, and returns the number of bytes.
size_t write_string(v8::Local<v8::String> string, Encoding encoding, Bytes out);

OwnedBytes string_to_bytes(v8::Local<v8::String> string, Encoding encoding);

// Malformed UTF-8 becomes U+FFFD. Throws ERR_STRING_TOO_LONG past V8's limit.
v8::Local<v8::String> bytes_to_string(std::span<const uint8_t> bytes, Encoding encoding);

// The same, but kBuffer gives a copy in a Buffer.
v8::Local<v8::Value> bytes_to_js(std::span<const uint8_t> bytes, Encoding encoding);

// The bytes of an argument that is a string or a buffer. Only a tiny buffer is copied. Short text needs no allocation.
class InputBytes {
 public:
  InputBytes(v8::Local<v8::Value> value, Encoding encoding);
  InputBytes(const InputBytes&) = delete;
  InputBytes& operator=(const InputBytes&) = delete;

  Bytes bytes() const { return bytes_; }

 private:
  uint8_t small_[2048];
  OwnedBytes large_;
  Bytes bytes_;
};

}  // namespace evpack
