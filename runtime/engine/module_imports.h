// What an ES module takes from each of its dependencies, which V8's API does not tell.
#pragma once

#include <v8.h>

#include <optional>
#include <vector>

namespace evpack {

// The names that a source text module imports from its request at that index.
// Nothing if it takes the namespace, or exports any of the dependency's names again.
std::optional<std::vector<v8::Local<v8::String>>> imported_names(v8::Local<v8::Module> module, int request_index);

}  // namespace evpack
