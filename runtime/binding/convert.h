// How each C++ type is read from an argument and written as a result. Specialise FromJs or ToJs for a new type.
#pragma once

#include <v8.h>

#include <concepts>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "runtime/binding/bytes.h"
#include "runtime/binding/env.h"
#include "runtime/binding/error.h"
#include "runtime/binding/native.h"

namespace evpack {

[[noreturn]] void throw_wrong_type(const char* expected);
int64_t integer_of(v8::Local<v8::Value> value);
v8::Local<v8::Value> element_of(v8::Local<v8::Array> array, uint32_t index);

template <class T>
concept Integer = (std::integral<T> || std::is_enum_v<T>) && !std::same_as<T, bool>;

// read() returns the value, or something that holds it and converts to it.
template <class T>
struct FromJs;

template <class T>
decltype(auto) from_js(v8::Local<v8::Value> value) {
  return FromJs<std::remove_cvref_t<T>>::read(value);
}

template <>
struct FromJs<bool> {
  static bool read(v8::Local<v8::Value> value) { return value->BooleanValue(isolate()); }
};

// From a number or a BigInt.
template <Integer T>
struct FromJs<T> {
  static T read(v8::Local<v8::Value> value) { return static_cast<T>(integer_of(value)); }
};

template <>
struct FromJs<double> {
  static double read(v8::Local<v8::Value> value) {
    if (!value->IsNumber()) throw_wrong_type("a number");
    return value.As<v8::Number>()->Value();
  }
};

template <class T>
struct FromJs<v8::Local<T>> {
  static v8::Local<T> read(v8::Local<v8::Value> value) {
    if constexpr (std::same_as<T, v8::String>) {
      if (!value->IsString()) throw_wrong_type("a string");
    } else if constexpr (std::same_as<T, v8::Function>) {
      if (!value->IsFunction()) throw_wrong_type("a function");
    } else if constexpr (std::same_as<T, v8::Array>) {
      if (!value->IsArray()) throw_wrong_type("an array");
    } else if constexpr (std::same_as<T, v8::Promise>) {
      if (!value->IsPromise()) throw_wrong_type("a promise");
    } else if constexpr (std::same_as<T, v8::ArrayBuffer>) {
      if (!value->IsArrayBuffer()) throw_wrong_type("an ArrayBuffer");
    } else if constexpr (std::same_as<T, v8::Object>) {
      if (!value->IsObject()) throw_wrong_type("an object");
    } else {
      static_assert(std::same_as<T, v8::Value>, "take a Local<Value> and check its type");
    }
    return value.As<T>();
  }
};

template <>
struct FromJs<std::string_view> {
  static Utf8 read(v8::Local<v8::Value> value) { return Utf8(from_js<v8::Local<v8::String>>(value)); }
};

// A copy of a string's UTF-8, or of a buffer's bytes.
template <>
struct FromJs<std::string> {
  static std::string read(v8::Local<v8::Value> value);
};

template <>
struct FromJs<Bytes> {
  static Bytes read(v8::Local<v8::Value> value) { return bytes_of(value); }
};

// Take a native object by reference, or by pointer if it may be null or undefined.
template <std::derived_from<NativeObject> T>
struct FromJs<T> {
  static T& read(v8::Local<v8::Value> value) {
    T* native = T::from(value);
    if (native == nullptr) throw_wrong_type("a native object of another kind");
    return *native;
  }
};

template <std::derived_from<NativeObject> T>
struct FromJs<T*> {
  static T* read(v8::Local<v8::Value> value) { return value->IsNullOrUndefined() ? nullptr : &from_js<T>(value); }
};

template <class T>
struct FromJs<std::optional<T>> {
  static_assert(!std::same_as<T, std::string_view>, "nothing would own the text: use std::string");
  static std::optional<T> read(v8::Local<v8::Value> value) {
    if (value->IsNullOrUndefined()) return std::nullopt;
    return from_js<T>(value);
  }
};

template <class T>
struct FromJs<std::vector<T>> {
  static_assert(!std::same_as<T, std::string_view>, "nothing would own the text: use std::string");
  static std::vector<T> read(v8::Local<v8::Value> value) {
    const auto array = from_js<v8::Local<v8::Array>>(value);
    std::vector<T> items;
    items.reserve(array->Length());
    for (uint32_t i = 0; i < array->Length(); i++) items.push_back(from_js<T>(element_of(array, i)));
    return items;
  }
};

// A property of an options object.
template <class T>
decltype(auto) property(v8::Local<v8::Object> object, std::string_view name) {
  return from_js<T>(check(object->Get(context(), key(name))));
}

// By default a type converts itself, with a to_js() method.
template <class T>
struct ToJs {
  static v8::Local<v8::Value> write(auto&& value) { return std::forward<decltype(value)>(value).to_js(); }
};

template <class T>
v8::Local<v8::Value> to_js(T&& value) {
  using Decayed = std::decay_t<T>;
  if constexpr (std::same_as<Decayed, std::nullptr_t>) {
    return v8::Null(isolate());
  } else if constexpr (std::same_as<Decayed, std::nullopt_t>) {
    return v8::Undefined(isolate());
  } else if constexpr (std::same_as<Decayed, bool>) {
    return v8::Boolean::New(isolate(), value);
  } else if constexpr (std::is_enum_v<Decayed>) {
    return to_js(std::to_underlying(value));
  } else if constexpr (std::is_arithmetic_v<Decayed>) {
    return v8::Number::New(isolate(), static_cast<double>(value));
  } else if constexpr (std::convertible_to<T, std::string_view>) {
    return utf8_string(value);
  } else if constexpr (std::derived_from<Decayed, NativeObject>) {
    return value.object();
  } else {
    return ToJs<Decayed>::write(std::forward<T>(value));
  }
}

template <class T>
struct ToJs<v8::Local<T>> {
  static v8::Local<v8::Value> write(v8::Local<T> value) { return value.IsEmpty() ? to_js(std::nullopt) : value; }
};

template <class T>
struct ToJs<v8::MaybeLocal<T>> {
  static v8::Local<v8::Value> write(v8::MaybeLocal<T> value) { return check(value); }
};

template <>
struct ToJs<OwnedBytes> {
  static v8::Local<v8::Value> write(OwnedBytes bytes);
};

template <std::derived_from<NativeObject> T>
struct ToJs<std::unique_ptr<T>> {
  static v8::Local<v8::Value> write(std::unique_ptr<T> native) {
    return native == nullptr ? to_js(std::nullopt) : NativeObject::wrap(std::move(native));
  }
};

template <class T>
struct ToJs<std::optional<T>> {
  static v8::Local<v8::Value> write(std::optional<T> value) {
    return value ? to_js(*std::move(value)) : to_js(std::nullopt);
  }
};

template <class T>
struct ToJs<std::vector<T>> {
  // NOLINTNEXTLINE(performance-unnecessary-value-param): the items are moved from.
  static v8::Local<v8::Value> write(std::vector<T> items) {
    v8::LocalVector<v8::Value> values(isolate());
    values.reserve(items.size());
    for (auto& item : items) values.push_back(to_js(std::move(item)));
    return v8::Array::New(isolate(), values.data(), values.size());
  }
};

template <class... Items>
v8::Local<v8::Array> array_of(Items&&... items) {
  v8::Local<v8::Value> values[] = {to_js(std::forward<Items>(items))...};
  return v8::Array::New(isolate(), values, sizeof...(items));
}

// Builds a plain object: Record().set("port", 80).set("host", host).
class Record {
 public:
  Record() : object_(v8::Object::New(isolate())) {}
  explicit Record(v8::Local<v8::Object> object) : object_(object) {}

  template <class T>
  Record& set(std::string_view name, T&& value) {
    put(name, evpack::to_js(std::forward<T>(value)));
    return *this;
  }

  v8::Local<v8::Object> to_js() const { return object_; }

 private:
  void put(std::string_view name, v8::Local<v8::Value> value);

  v8::Local<v8::Object> object_;
};

// Calls JavaScript from inside a binding. What it throws goes on to the binding's caller.
template <class... Arguments>
v8::Local<v8::Value> call_js(v8::Local<v8::Value> function, Arguments&&... arguments) {
  v8::Local<v8::Value> values[] = {to_js(std::forward<Arguments>(arguments))..., {}};
  return check(from_js<v8::Local<v8::Function>>(function)->Call(isolate(), context(), v8::Undefined(isolate()),
                                                                sizeof...(arguments), values));
}

}  // namespace evpack
