// Reports each call of a function of V8's or a binding, whoever makes it, by the path that the debugger has for that.
#pragma once

#include <functional>
#include <vector>

#include "runtime/engine/evaluation/footprint.h"

namespace evpack::proof {

struct BuiltinCall {
  i::Handle<i::SharedFunctionInfo> function;
  std::vector<Any> inputs;  // From the receiver on.
  i::Address frame;

  Any receiver() const { return inputs[0]; }
  Any argument(size_t index) const {
    return index + 1 < inputs.size() ? inputs[index + 1] : Any(engine()->factory()->undefined_value());
  }
};

// There is one at a time. Functions that are made later are not reported. Destroying it leaves V8 as it was.
class BuiltinCalls {
 public:
  // If it returns false, execution ends.
  explicit BuiltinCalls(std::function<bool(const BuiltinCall&)> before);
  ~BuiltinCalls();
  BuiltinCalls(const BuiltinCalls&) = delete;
  BuiltinCalls& operator=(const BuiltinCalls&) = delete;

 private:
  static i::Address wants_report(i::Isolate* isolate, i::Address function);
  static i::Address report(int count, i::Address* arguments, i::Isolate* isolate);

  static inline BuiltinCalls* current_ = nullptr;
  std::function<bool(const BuiltinCall&)> before_;
  std::vector<v8::Global<v8::Data>> functions_;
};

}  // namespace evpack::proof
