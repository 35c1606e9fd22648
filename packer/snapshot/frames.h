// The running code's stack and bytecode, for the proofs. While a snapshot is made, V8 only interprets.
#pragma once

#include <src/api/api-inl.h>
#include <src/execution/frames.h>
#include <src/execution/isolate.h>
#include <src/interpreter/bytecode-array-iterator.h>

#include <string>
#include <vector>

namespace evpack::proof {

namespace i = v8::internal;
using i::interpreter::Bytecode;
using i::interpreter::BytecodeArrayIterator;
using i::interpreter::Bytecodes;

inline i::Isolate* engine() { return i::Isolate::Current(); }

template <class T>
i::DirectHandle<T> open(const auto& global) {
  return i::TrustedCast<T>(v8::Utils::OpenDirectHandle(*global.Get(v8::Isolate::GetCurrent())));
}

inline v8::Local<v8::Value> to_local(i::Tagged<i::Object> object) {
  return v8::Utils::ToLocal(i::direct_handle(object, engine()));
}

inline v8::Global<v8::Data> keep(i::Tagged<i::Object> object) { return {v8::Isolate::GetCurrent(), to_local(object)}; }

// Empty for anything but a string.
std::string text_of(i::Tagged<i::Object> value);

BytecodeArrayIterator code_of(i::Tagged<i::SharedFunctionInfo> function, int start = 0);

// For each register, whether the code from here on may read it.
std::vector<bool> live_registers(const BytecodeArrayIterator& code);

struct Frame {
  // A function of V8's or a binding has only `function`, if that.
  i::Handle<i::SharedFunctionInfo> function;
  std::string file;
  int offset = -1;
  std::vector<i::Handle<i::Object>> registers;

  bool is_interpreted() const { return offset >= 0; }
  bool is_app() const { return is_interpreted() && !file.starts_with("node:"); }
  BytecodeArrayIterator code() const { return code_of(*function, offset); }
};

// From the innermost frame, leaving out the binding that asks, to the first frame of the app's.
std::vector<Frame> frames_to_app(bool with_registers = false);

}  // namespace evpack::proof
