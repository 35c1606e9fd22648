// Bytes and text as they cross between JavaScript and C++.
#pragma once

#include <v8.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace evpack {

// The memory of a Buffer, typed array, DataView or ArrayBuffer. It does not move, and is valid until JavaScript runs.
using Bytes = std::span<uint8_t>;

// Throws ERR_INVALID_ARG_TYPE for any other value.
Bytes bytes_of(v8::Local<v8::Value> value);

// Whether it is a typed array that lies in V8's heap, as tiny ones do. bytes_of() would move it out, which costs more
// than a copy.
bool lies_in_heap(v8::Local<v8::Value> value);

// Keeps that memory alive for an operation that ends later, even if JavaScript detaches the buffer.
std::shared_ptr<v8::BackingStore> pin_bytes(v8::Local<v8::Value> value);

inline std::string_view as_text(std::span<const uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// Heap bytes that become a Buffer without a copy. Any thread may make them.
class OwnedBytes {
 public:
  OwnedBytes() = default;
  explicit OwnedBytes(size_t size) { resize(size); }  // Not zeroed.
  explicit OwnedBytes(std::span<const uint8_t> copied);
  explicit OwnedBytes(std::string_view copied);

  uint8_t* data() const { return data_.get(); }
  size_t size() const { return size_; }
  Bytes bytes() const { return {data(), size_}; }
  void resize(size_t size);

  v8::Local<v8::ArrayBuffer> into_array_buffer() &&;

 private:
  struct Free {
    void operator()(uint8_t* data) const;
  };
  std::unique_ptr<uint8_t, Free> data_;
  size_t size_ = 0;
};

// A Buffer over part of an ArrayBuffer.
v8::Local<v8::Uint8Array> make_buffer(v8::Local<v8::ArrayBuffer> memory, size_t offset, size_t length);

// A string's UTF-8, with a NUL after it. Short text needs no allocation.
class Utf8 {
 public:
  explicit Utf8(v8::Local<v8::String> string);
  Utf8(const Utf8&) = delete;
  Utf8& operator=(const Utf8&) = delete;

  const char* c_str() const { return large_ != nullptr ? large_.get() : small_; }
  operator std::string_view() const { return {c_str(), size_}; }

 private:
  char small_[1024];
  std::unique_ptr<char[]> large_;
  size_t size_;
};

// Both throw ERR_STRING_TOO_LONG past V8's limit.
v8::Local<v8::String> utf8_string(std::string_view text);
v8::Local<v8::String> latin1_string(std::string_view text);

// An internalised string, for property names.
v8::Local<v8::String> key(std::string_view name);

}  // namespace evpack
