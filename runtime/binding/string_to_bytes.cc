#include <simdutf.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "runtime/binding/ascii.h"
#include "runtime/binding/encoding.h"
#include "runtime/binding/env.h"
#include "runtime/engine/processor/wide_vectors.h"
#include "runtime/engine/strings.h"

namespace evpack {
namespace {

constexpr size_t kMostBytesPerUnit = 3;

// Calls `use` with a span of the string's Latin-1 or UTF-16 units. It must not allocate on V8's heap.
template <class Use>
size_t with_units(v8::Local<v8::String> string, Use use) {
  const StringUnits units = units_of(string);
  if (units.is_one_byte) return use(std::span(static_cast<const char*>(units.data), units.count));
  return use(std::span(static_cast<const char16_t*>(units.data), units.count));
}

size_t utf8_length(std::span<const char> text) { return simdutf::utf8_length_from_latin1(text.data(), text.size()); }

size_t utf8_length(std::span<const char16_t> text) {
  return simdutf::utf8_length_from_utf16_with_replacement(text.data(), text.size()).count;
}

// These two return 0 for what they leave to V8: text that has to be cut, and lone surrogates.
size_t write_whole_utf8(std::span<const char> text, Bytes out) {
  if (text.size() <= out.size() && is_ascii({reinterpret_cast<const uint8_t*>(text.data()), text.size()})) {
    std::memcpy(out.data(), text.data(), text.size());
    return text.size();
  }
  if (out.size() < text.size() * 2 && out.size() < utf8_length(text)) return 0;
  return simdutf::convert_latin1_to_utf8(text.data(), text.size(), reinterpret_cast<char*>(out.data()));
}

size_t write_whole_utf8(std::span<const char16_t> text, Bytes out) {
  if (out.size() < text.size() * kMostBytesPerUnit && out.size() < utf8_length(text)) return 0;
  return simdutf::convert_utf16_to_utf8(text, out);
}

size_t write_utf8(v8::Local<v8::String> string, Bytes out) {
  const size_t written = with_units(string, [out](auto text) { return write_whole_utf8(text, out); });
  if (written != 0) return written;
  return string->WriteUtf8(isolate(), reinterpret_cast<char*>(out.data()), out.size(),
                           v8::String::WriteFlags::kReplaceInvalidUtf8);
}

size_t write_utf16(std::span<const char> text, Bytes out) {
  const size_t units = std::min(text.size(), out.size() / 2);
  for (size_t i = 0; i < units; i++) {
    const char16_t unit = static_cast<uint8_t>(text[i]);
    std::memcpy(&out[i * 2], &unit, 2);
  }
  return units * 2;
}

size_t write_utf16(std::span<const char16_t> text, Bytes out) {
  const size_t size = std::min(text.size(), out.size() / 2) * 2;
  std::memcpy(out.data(), text.data(), size);
  return size;
}

// Above 15 for what is no digit. It is arithmetic, where a table would keep loops from being vectorised.
uint8_t hex_value(uint8_t unit) {
  const uint8_t digit = unit - '0';
  const uint8_t letter = (unit | 0x20) - 'a';
  const uint8_t as_letter = letter < 6 ? letter + 10 : 0xff;
  return digit < 10 ? digit : as_letter;
}

// Writes nothing unless all are digits.
template <size_t kSize, class Unit>
bool write_hex_block(const Unit* text, uint8_t* out) {
  std::array<uint8_t, kSize * 2> values;  // NOLINT(cppcoreguidelines-pro-type-member-init): filled next
  uint8_t seen = 0;
  for (size_t i = 0; i < kSize * 2; i++) seen |= values[i] = hex_value(static_cast<uint8_t>(text[i]));
  if (seen > 15) return false;
  const auto pairs = std::bit_cast<std::array<uint16_t, kSize>>(values);
  for (size_t i = 0; i < kSize; i++) out[i] = pairs[i] << 4 | pairs[i] >> 8;
  return true;
}

template <class Unit>
size_t write_hex(std::span<const Unit> text, Bytes out) {
  constexpr size_t kLongBlock = 256;
  constexpr size_t kBlock = 16;
  const size_t size = std::min(text.size() / 2, out.size());
  return with_wide_vectors([=] {
    size_t at = 0;
    while (at + kLongBlock <= size && write_hex_block<kLongBlock>(&text[at * 2], &out[at])) at += kLongBlock;
    while (at + kBlock <= size && write_hex_block<kBlock>(&text[at * 2], &out[at])) at += kBlock;
    while (at < size && write_hex_block<1>(&text[at * 2], &out[at])) at++;
    return at;
  });
}

template <class Unit>
size_t base64_capacity(std::span<const Unit> text) {
  return simdutf::maximal_binary_length_from_base64(text.data(), text.size());
}

// Reads each unit's low byte. Takes either alphabet, skips what is in neither, and stops at padding.
template <class Unit>
size_t write_base64(std::span<const Unit> text, Bytes out, simdutf::base64_options usual) {
  const auto decode = [=](uint8_t* target) {
    auto* bytes = reinterpret_cast<char*>(target);
    // The strict decoder is the quicker one, and most input is valid.
    const auto strict = simdutf::base64_to_binary(text.data(), text.size(), bytes, usual);
    if (strict.error == simdutf::SUCCESS) return strict.count;
    const std::string low_bytes(text.begin(), text.end());
    const auto lenient = simdutf::base64_to_binary(low_bytes.data(), low_bytes.size(), bytes,
                                                   simdutf::base64_default_or_url_accept_garbage);
    return lenient.error == simdutf::SUCCESS ? lenient.count : 0;
  };
  const size_t capacity = base64_capacity(text);
  if (capacity <= out.size()) return decode(out.data());
  const OwnedBytes whole(capacity);
  const size_t size = std::min(decode(whole.data()), out.size());
  std::memcpy(out.data(), whole.data(), size);
  return size;
}

}  // namespace

size_t byte_length(v8::Local<v8::String> string, Encoding encoding) {
  switch (encoding) {
    case Encoding::kUtf8:
    case Encoding::kBuffer:
      return with_units(string, [](auto text) { return utf8_length(text); });
    case Encoding::kUtf16le:
      return size_t{2} * string->Length();
    case Encoding::kLatin1:
    case Encoding::kAscii:
      return string->Length();
    case Encoding::kBase64:
    case Encoding::kBase64Url:
      return with_units(string, [](auto text) { return base64_capacity(text); });
    case Encoding::kHex:
      return string->Length() / 2;
  }
  return 0;
}

size_t write_string(v8::Local<v8::String> string, Encoding encoding, Bytes out) {
  if (out.empty()) return 0;
  switch (encoding) {
    case Encoding::kUtf8:
    case Encoding::kBuffer:
      return write_utf8(string, out);
    case Encoding::kUtf16le:
      return with_units(string, [out](auto text) { return write_utf16(text, out); });
    case Encoding::kLatin1:
    case Encoding::kAscii: {
      const size_t size = std::min<size_t>(string->Length(), out.size());
      string->WriteOneByte(isolate(), 0, size, out.data());
      return size;
    }
    case Encoding::kBase64:
      return with_units(string, [out](auto text) { return write_base64(text, out, simdutf::base64_default); });
    case Encoding::kBase64Url:
      return with_units(string, [out](auto text) { return write_base64(text, out, simdutf::base64_url); });
    case Encoding::kHex:
      return with_units(string, [out](auto text) { return write_hex(text, out); });
  }
  return 0;
}

OwnedBytes string_to_bytes(v8::Local<v8::String> string, Encoding encoding) {
  OwnedBytes bytes(byte_length(string, encoding));
  if (const StringUnits units = units_of(string); encoding == Encoding::kUtf8 && !units.is_one_byte) {
    // The size is exact, and write_string() would measure it again. Lone surrogates give 0.
    const std::span text(static_cast<const char16_t*>(units.data), units.count);
    if (simdutf::convert_utf16_to_utf8(text, bytes.bytes()) != 0) return bytes;
  }
  // Where UTF-8 is as long as the string, all of it is ASCII, and a plain copy will do.
  const bool is_ascii = encoding == Encoding::kUtf8 && std::cmp_equal(bytes.size(), string->Length());
  const size_t written = write_string(string, is_ascii ? Encoding::kLatin1 : encoding, bytes.bytes());
  if (written != bytes.size()) bytes.resize(written);
  return bytes;
}

InputBytes::InputBytes(v8::Local<v8::Value> value, Encoding encoding) {
  if (lies_in_heap(value) && value.As<v8::TypedArray>()->ByteLength() <= sizeof(small_)) {
    bytes_ = {small_, value.As<v8::TypedArray>()->CopyContents(small_, sizeof(small_))};
    return;
  }
  if (!value->IsString()) {
    bytes_ = bytes_of(value);
    return;
  }
  const auto string = value.As<v8::String>();
  if (string->Length() * kMostBytesPerUnit <= sizeof(small_)) {
    bytes_ = {small_, write_string(string, encoding, small_)};
  } else {
    large_ = string_to_bytes(string, encoding);
    bytes_ = large_.bytes();
  }
}

}  // namespace evpack
