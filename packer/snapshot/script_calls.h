// Calls from the build into the stdlib's internal/snapshot modules.
#pragma once

#include <string>
#include <string_view>

#include "runtime/binding/convert.h"
#include "runtime/payload/payload.h"

namespace evpack {

v8::Local<v8::Value> call_stdlib(std::string_view id, std::string_view function, const auto&... arguments) {
  const auto exports = call_js(Env::current().hook("require"), id).As<v8::Object>();
  return call_js(property<v8::Local<v8::Value>>(exports, function), arguments...);
}

}  // namespace evpack
