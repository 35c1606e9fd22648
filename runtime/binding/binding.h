// Declares the C++ functions that the stdlib may call. From a plain signature it derives the argument checks,
// V8's fast call where the types allow one, and the snapshot's external references:
//
//   uint32_t crc32(Bytes bytes, uint32_t seed);
//   EVPACK_BINDINGS(zlib, pure<crc32>("crc32"), pure<&Deflater::push>("push"));
//
//   binding('zlib').push(deflater, chunk);  // A method takes its object first.
#pragma once

#include <v8-fast-api-calls.h>
#include <v8.h>

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "runtime/binding/callback.h"
#include "runtime/binding/convert.h"

namespace evpack {

// What a binding touches. The build runs app code in a sandbox, where only pure bindings are called.
enum class Access : uint8_t {
  kPure,         // The result depends on the arguments and the embedded files alone.
  kLaunchState,  // Reads something that differs between launches or machines.
  kEffect,       // Changes something outside the heap, or waits for it.
};

struct Binding {
  const char* name;
  v8::FunctionCallback callback;
  const v8::CFunction* fast_call;
};

struct BindingModule {
  const char* name;
  std::span<const Binding> bindings;
};

// True in the process that runs app code at build time.
inline constinit bool in_sandbox = false;

// For a binding that is pure for some arguments only: call it on the other paths. It throws in the sandbox.
void require_launch(std::string_view what);

// An argument that is read with InputBytes. Unlike Local<Value>, it allows a fast call.
struct StringOrBytes {
  v8::Local<v8::Value> value;
};

template <>
struct FromJs<StringOrBytes> {
  static StringOrBytes read(v8::Local<v8::Value> value) { return {value}; }
};

namespace detail {

// Tells the sandbox that app code reached a binding that it must not run.
void refuse_in_sandbox(v8::FunctionCallback callback, Access access);

// What a refused binding returns, so that a rehearsal goes on as if the call had succeeded.
template <class Result>
v8::Local<v8::Value> stand_in() {
  if constexpr (std::same_as<Result, v8::Local<v8::BigInt>>) {
    return v8::BigInt::New(isolate(), 0);
  } else if constexpr (std::same_as<Result, OwnedBytes>) {
    return to_js(OwnedBytes(std::string_view("a stand-in for thirty-two bytes.")));
  } else if constexpr (std::is_arithmetic_v<Result> || std::convertible_to<Result, std::string_view>) {
    return to_js(std::conditional_t<std::is_arithmetic_v<Result>, Result, std::string>{});
  } else if constexpr (requires(Result result) { result.has_value(); }) {
    return to_js(std::nullopt);
  } else {
    return v8::Array::New(isolate());  // It passes for a list, a record or a native object.
  }
}

template <class Result, class... Parameters>
struct Signature {};
template <class R, class... P>
Signature<R, P...> signature_of(R (*)(P...));
template <class R, class C, class... P>
Signature<R, C&, P...> signature_of(R (C::*)(P...));
template <class R, class C, class... P>
Signature<R, C&, P...> signature_of(R (C::*)(P...) const);

template <class T>
concept FastScalar =
    std::same_as<T, bool> || std::same_as<T, int32_t> || std::same_as<T, uint32_t> || std::same_as<T, double>;
template <class T>
concept FastParameter = FastScalar<T> || std::same_as<T, Bytes> || std::same_as<T, std::string_view> ||
                        std::same_as<T, v8::Local<v8::String>> || std::same_as<T, StringOrBytes> ||
                        std::derived_from<std::remove_cvref_t<T>, NativeObject>;
template <class T>
using FastType = std::conditional_t<FastScalar<T>, T, v8::Local<v8::Value>>;

template <class T>
decltype(auto) from_fast(FastType<T> value) {
  if constexpr (FastScalar<T>) {
    return T{value};
  } else {
    return from_js<T>(value);
  }
}

template <auto function>
inline const v8::CFunction kFastCall = v8::CFunction::Make(function);

template <auto function, Access access, class = decltype(signature_of(function))>
struct Bound;

template <auto function, Access access, class Result, class... Parameters>
struct Bound<function, access, Signature<Result, Parameters...>> {
  static void slow(const v8::FunctionCallbackInfo<v8::Value>& info) {
    try {
      if (access != Access::kPure && in_sandbox) [[unlikely]] {
        refuse_in_sandbox(slow, access);
        if constexpr (!std::is_void_v<Result>) info.GetReturnValue().Set(stand_in<Result>());
        return;
      }
      [&]<size_t... i>(std::index_sequence<i...>) {
        if constexpr (std::is_void_v<Result>) {
          std::invoke(function, from_js<Parameters>(info[i])...);
        } else {
          set_result(info, std::invoke(function, from_js<Parameters>(info[i])...));
        }
      }(std::index_sequence_for<Parameters...>{});
    } catch (...) {
      throw_caught_in_js();
    }
  }

  static void set_result(const v8::FunctionCallbackInfo<v8::Value>& info, auto&& value) {
    if constexpr (FastScalar<Result>) {
      info.GetReturnValue().Set(value);
    } else {
      info.GetReturnValue().Set(to_js(std::forward<decltype(value)>(value)));
    }
  }

  static Result fast(v8::Local<v8::Value> /*receiver*/, FastType<Parameters>... arguments,
                     v8::FastApiCallbackOptions& options) {
    const v8::HandleScope handles(options.isolate);
    try {
      return std::invoke(function, from_fast<Parameters>(arguments)...);
    } catch (...) {
      throw_caught_in_js();
      return Result();
    }
  }

  static constexpr Binding declare(const char* name) {
    if constexpr (access == Access::kPure && (std::is_void_v<Result> || FastScalar<Result>) &&
                  (FastParameter<Parameters> && ...)) {
      return {name, slow, &kFastCall<fast>};
    } else {
      return {name, slow, nullptr};
    }
  }
};

}  // namespace detail

template <auto function>
constexpr Binding pure(const char* name) {
  return detail::Bound<function, Access::kPure>::declare(name);
}

template <auto function>
constexpr Binding launch_state(const char* name) {
  return detail::Bound<function, Access::kLaunchState>::declare(name);
}

template <auto function>
constexpr Binding effect(const char* name) {
  return detail::Bound<function, Access::kEffect>::declare(name);
}

// The linker gathers the modules into one section, so there is no list of them to keep.
#define EVPACK_BINDINGS(name, ...)                                                                              \
  constexpr ::evpack::Binding name##_bindings[] = {__VA_ARGS__};                                                \
  [[gnu::used, gnu::retain, gnu::section("evpack_bindings")]] constexpr ::evpack::BindingModule name##_module { \
    #name, name##_bindings                                                                                      \
  }

}  // namespace evpack
