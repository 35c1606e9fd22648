// The contexts of node:vm. JavaScript names one by its sandbox, and the main context by undefined.
#pragma once

#include <absl/functional/function_ref.h>
#include <v8.h>

#include "runtime/vm/watchdog.h"

namespace evpack {

// Without a sandbox, the context's own global object stands for it. Returns the sandbox.
v8::Local<v8::Object> create_context(v8::Local<v8::Value> sandbox, bool allow_eval, bool allow_wasm,
                                     bool own_microtasks);
bool is_sandbox(v8::Local<v8::Object> object);

v8::Local<v8::Context> context_of(v8::Local<v8::Value> sandbox);
v8::Local<v8::Value> sandbox_of(v8::Local<v8::Context> realm);

// Runs `code` in the context, then the context's own microtasks, if it has them, all within the limits.
v8::Local<v8::Value> run_in_context(v8::Local<v8::Value> sandbox, RunLimits limits,
                                    absl::FunctionRef<v8::MaybeLocal<v8::Value>(v8::Local<v8::Context>)> code);

}  // namespace evpack
