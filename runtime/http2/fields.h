// Header lists as they cross between nghttp2 and JavaScript.
#pragma once

#include <absl/container/inlined_vector.h>
#include <nghttp2/nghttp2.h>
#include <v8.h>

#include <string>
#include <string_view>
#include <vector>

#include "runtime/binding/convert.h"

namespace evpack::http2 {

class IncomingFields {
 public:
  void add(std::string_view name, std::string_view value, bool is_sensitive);
  size_t count() const { return fields_.size(); }
  // As SETTINGS_MAX_HEADER_LIST_SIZE counts it.
  size_t list_size() const { return text_.size() + kFieldOverhead * count(); }

  // [name, value, ...]
  v8::Local<v8::Value> to_js() const;
  // Undefined if there are none.
  v8::Local<v8::Value> sensitive_names() const;

 private:
  static constexpr size_t kFieldOverhead = 32;

  struct Field {
    uint32_t start;
    uint32_t name_size;
    uint32_t value_size;
    bool is_sensitive;
  };

  std::string_view name_of(const Field& field) const { return {&text_[field.start], field.name_size}; }

  std::string text_;
  std::vector<Field> fields_;
};

// From one string with all names and values, and a Uint32Array: the count, then for each field twice its name's
// length (plus one if it is sensitive) and its value's length. Reading one string costs far less than reading many.
class OutgoingFields {
 public:
  OutgoingFields(v8::Local<v8::String> text, Bytes sizes);
  OutgoingFields(const OutgoingFields&) = delete;
  OutgoingFields& operator=(const OutgoingFields&) = delete;

  const nghttp2_nv* data() const { return fields_.data(); }
  size_t size() const { return fields_.size(); }

 private:
  absl::InlinedVector<uint8_t, 1024> text_;
  absl::InlinedVector<nghttp2_nv, 16> fields_;
};

}  // namespace evpack::http2
