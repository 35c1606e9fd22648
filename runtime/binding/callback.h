// Calls from the event loop into JavaScript.
#pragma once

#include <v8.h>

#include <span>
#include <utility>

#include "runtime/binding/convert.h"

namespace evpack {

// A handle scope for one event. When the outermost one ends, ticks and microtasks run.
class CallbackScope {
 public:
  CallbackScope();
  ~CallbackScope();
  CallbackScope(const CallbackScope&) = delete;
  CallbackScope& operator=(const CallbackScope&) = delete;

 private:
  v8::HandleScope handles_;
};

// A function to call later, in the async context (AsyncLocalStorage) in which it was given.
// It is a strong reference: reset it when no more calls can come, or its closure is never collected.
class Callback {
 public:
  Callback() = default;
  explicit Callback(v8::Local<v8::Function> function);

  explicit operator bool() const { return !function_.IsEmpty(); }
  void reset();

  // Opens its own scope. What the function throws is an uncaught exception. Does nothing once the thread is ending.
  template <class... Arguments>
  void operator()(Arguments&&... arguments) const {
    const CallbackScope scope;
    call(std::forward<Arguments>(arguments)...);
  }

  // The same, within the caller's CallbackScope. The result is empty if the function threw or did not run.
  template <class... Arguments>
  v8::Local<v8::Value> call(Arguments&&... arguments) const {
    if (!Env::current().can_call_js()) return {};
    try {
      v8::Local<v8::Value> values[] = {to_js(std::forward<Arguments>(arguments))..., {}};
      return invoke({values, sizeof...(arguments)});
    } catch (...) {
      report_caught();
      return {};
    }
  }

 private:
  v8::Local<v8::Value> invoke(std::span<v8::Local<v8::Value>> arguments) const;
  static void report_caught();

  v8::Global<v8::Function> function_;
  v8::Global<v8::Data> async_context_;
};

template <>
struct FromJs<Callback> {
  static Callback read(v8::Local<v8::Value> value) { return Callback(from_js<v8::Local<v8::Function>>(value)); }
};

}  // namespace evpack
