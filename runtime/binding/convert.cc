#include "runtime/binding/convert.h"

#include <absl/strings/str_cat.h>

#include <cmath>

#include "runtime/engine/arrays.h"

namespace evpack {

void throw_wrong_type(const char* expected) {
  throw Error(Error::Type::kTypeError, "ERR_INVALID_ARG_TYPE", absl::StrCat("The argument must be ", expected));
}

int64_t integer_of(v8::Local<v8::Value> value) {
  if (value->IsInt32()) return value.As<v8::Int32>()->Value();
  if (value->IsBigInt()) return value.As<v8::BigInt>()->Int64Value();
  const double number = from_js<double>(value);
  if (std::isnan(number)) return 0;
  if (std::abs(number) >= 0x1p63) return number < 0 ? INT64_MIN : INT64_MAX;
  return static_cast<int64_t>(number);
}

v8::Local<v8::Value> element_of(v8::Local<v8::Array> array, uint32_t index) {
  const v8::Local<v8::Value> element = plain_element(array, index);
  return element.IsEmpty() ? check(array->Get(context(), index)) : element;
}

std::string FromJs<std::string>::read(v8::Local<v8::Value> value) {
  if (value->IsString()) return std::string(Utf8(value.As<v8::String>()));
  return std::string(as_text(bytes_of(value)));
}

v8::Local<v8::Value> ToJs<OwnedBytes>::write(OwnedBytes bytes) {
  const size_t size = bytes.size();
  return make_buffer(std::move(bytes).into_array_buffer(), 0, size);
}

void Record::put(std::string_view name, v8::Local<v8::Value> value) {
  check(object_->CreateDataProperty(context(), key(name), value));
}

}  // namespace evpack
