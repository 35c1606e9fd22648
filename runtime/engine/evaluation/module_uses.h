// What the bindings of ES modules read or change in V8's own records of those.
#pragma once

#include <string_view>

#include "runtime/engine/evaluation/builtin_calls.h"

namespace evpack::proof {

// `name` is that of a function in the binding `esm`.
void note_module_uses(std::string_view name, const BuiltinCall& call, Footprint& footprint);

// For a module that is about to change.
void note_fields(i::Handle<i::Module> module, Footprint& footprint);

}  // namespace evpack::proof
