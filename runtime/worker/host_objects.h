// V8's serializer calls back for objects that it cannot handle. No C++ exception may pass through it.
#pragma once

#include <v8.h>

#include "runtime/binding/error.h"

namespace evpack {

// Runs `write`, and turns what it throws into a JavaScript exception.
v8::Maybe<bool> write_for_v8(auto write) try {
  write();
  return v8::Just(true);
} catch (...) {
  throw_caught_in_js();
  return v8::Nothing<bool>();
}

// The same for `read`, which may call JavaScript although V8 is deserialising.
v8::MaybeLocal<v8::Object> read_for_v8(v8::Isolate* isolate, auto read) try {
  const v8::Isolate::AllowJavascriptExecutionScope allowed(isolate);
  return read();
} catch (...) {
  throw_caught_in_js();
  return {};
}

}  // namespace evpack
