// A shortcut past V8's public API, which looks an element up as it would any property.
#pragma once

#include <v8.h>

#include <cstdint>

namespace evpack {

// Empty unless the element is a plain one of the array's own, and needs no boxing.
v8::Local<v8::Value> plain_element(v8::Local<v8::Array> array, uint32_t index);

}  // namespace evpack
