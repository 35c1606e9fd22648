// The application/x-www-form-urlencoded format.
#include <absl/container/fixed_array.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "runtime/binding/binding.h"

namespace evpack {
namespace {

// Enough for most fields to need no allocation.
using Scratch = absl::FixedArray<char, 1024>;

// A malformed escape stays as it is, and malformed UTF-8 becomes U+FFFD.
v8::Local<v8::String> decode_field(std::string_view field) {
  const auto value = [](char digit) { return digit <= '9' ? digit - '0' : absl::ascii_tolower(digit) - 'a' + 10; };
  Scratch bytes(field.size());
  char* out = bytes.data();
  for (size_t at = 0; at < field.size(); at++) {
    if (field[at] == '%' && at + 2 < field.size() && absl::ascii_isxdigit(field[at + 1]) &&
        absl::ascii_isxdigit(field[at + 2])) {
      *out++ = static_cast<char>(value(field[at + 1]) << 4 | value(field[at + 2]));
      at += 2;
    } else {
      *out++ = field[at] == '+' ? ' ' : field[at];
    }
  }
  return utf8_string({bytes.data(), out});
}

v8::Local<v8::String> encode_field(std::string_view field) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  Scratch text(field.size() * 3);
  char* out = text.data();
  for (const uint8_t byte : field) {
    if (absl::ascii_isalnum(byte) || byte == '*' || byte == '-' || byte == '.' || byte == '_') {
      *out++ = static_cast<char>(byte);
    } else if (byte == ' ') {
      *out++ = '+';
    } else {
      *out++ = '%';
      *out++ = kDigits[byte >> 4];
      *out++ = kDigits[byte & 0xf];
    }
  }
  return utf8_string({text.data(), out});
}

// Names and values in turn.
v8::Local<v8::Array> parse(std::string_view query) {
  constexpr size_t kUsualItems = 32;
  if (query.starts_with('?')) query.remove_prefix(1);
  v8::LocalVector<v8::Value> items(isolate());
  items.reserve(kUsualItems);
  for (const std::string_view pair : absl::StrSplit(query, '&', absl::SkipEmpty())) {
    const size_t equals = std::min(pair.find('='), pair.size());
    items.push_back(decode_field(pair.substr(0, equals)));
    items.push_back(decode_field(pair.substr(std::min(equals + 1, pair.size()))));
  }
  return v8::Array::New(isolate(), items.data(), items.size());
}

EVPACK_BINDINGS(form, pure<decode_field>("decodeField"), pure<encode_field>("encodeField"), pure<parse>("parse"));

}  // namespace
}  // namespace evpack
