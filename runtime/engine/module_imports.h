// What it takes to give an importer only the exports that it uses, and V8's API does not tell.
#pragma once

#include <v8.h>

#include <optional>
#include <vector>

namespace evpack {

// The names that a source text module imports from its request at that index.
// Nothing if it takes the namespace, or exports any of the dependency's names again.
std::optional<std::vector<v8::Local<v8::String>>> imported_names(v8::Local<v8::Module> module, int request_index);

// A property's value, or undefined if reading it would run a getter or make a lazy value.
v8::Local<v8::Value> stored_value(v8::Local<v8::Object> object, v8::Local<v8::String> name);

}  // namespace evpack
