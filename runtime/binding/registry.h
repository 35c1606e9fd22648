// Every binding module that was linked in.
#pragma once

#include <v8.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace evpack {

// A fresh object with the module's functions.
v8::Local<v8::Object> load_binding(std::string_view name);

// Such as "fs_blocking.open". Empty if it is none.
std::string name_of_binding(v8::FunctionCallback callback);

// The C++ addresses that a snapshot may refer to, in an order that every flavour of the runtime shares.
std::vector<intptr_t> binding_references();

// For a callback that is no binding, such as an interceptor: EVPACK_REFERENCE(name, function) lets a snapshot hold it.
struct ExternalReference {
  const char* name;
  intptr_t (*address)();
};

#define EVPACK_REFERENCE(name, ...)                                                              \
  [[gnu::used, gnu::retain,                                                                      \
    gnu::section("evpack_references")]] constexpr ::evpack::ExternalReference name##_reference { \
    #name, [] { return reinterpret_cast<intptr_t>(__VA_ARGS__); }                                \
  }

}  // namespace evpack
