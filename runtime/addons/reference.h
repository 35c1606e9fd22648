// A handle that an addon keeps across calls, and what must happen when its value is collected.
#pragma once

#include "runtime/addons/addon.h"

struct napi_ref__ {  // NOLINT(bugprone-reserved-identifier)
  // Who deletes it. Memory is lent to the engine, which says when it is done with it, from any thread.
  enum class Owner : uint8_t { kAddon, kRuntime, kEngine };

  struct Finalizer {
    napi_finalize callback = nullptr;
    void* data = nullptr;
    void* hint = nullptr;
  };

  // The value may be empty. With a count of zero it is held weakly.
  static napi_ref make(napi_env env, v8::Local<v8::Value> value, uint32_t count, Owner owner, Finalizer finalizer);

  // Applies a change of `count`.
  void update_strength();
  // Calls the finalizer, unless that has been done. It may delete this.
  void finalize();
  void destroy();

  napi_env env;
  v8::Global<v8::Value> value;
  uint32_t count;
  Owner owner;
  Finalizer finalizer;
  bool is_due = false;               // It is in the queue of finalize_soon().
  std::optional<napi_type_tag> tag;  // An external has no properties to keep its own in.
};
