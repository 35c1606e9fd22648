// Makes objects that have no prototype and the same properties, several times faster than V8's public API.
#pragma once

#include <v8.h>

#include <span>
#include <string>

namespace evpack {

// An object to pass to row_like(). Empty if the names repeat, may be indices, or are too many for one hidden class.
v8::Local<v8::Object> model_row(std::span<const std::string> names);

// Takes one value for each of the model's names.
v8::Local<v8::Object> row_like(v8::Local<v8::Object> model, std::span<const v8::Local<v8::Value>> values);

}  // namespace evpack
