// Properties that look ordinary, but whose values are made when they are first read.
#pragma once

#include <v8.h>

#include <optional>

namespace evpack {

void define_lazy(v8::Local<v8::Object> target, v8::Local<v8::Value> name, v8::Local<v8::Function> make, bool enumerable,
                 std::optional<bool> read_only);

// True for a getter too.
bool is_lazy(v8::Local<v8::Object> target, v8::Local<v8::String> name);

// From now on, each lazy value of the holder's is added to `made`. Returns their makers, by name.
v8::Local<v8::Object> watch_lazy(v8::Local<v8::Object> holder, v8::Local<v8::Value> made);
// The holder keeps `made` under this.
v8::Local<v8::Private> made_values_name();

}  // namespace evpack
