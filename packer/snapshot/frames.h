// The running code's stack and bytecode, for the proofs. While a snapshot is made, V8 only interprets.
#pragma once

#include <src/execution/frames.h>
#include <src/execution/isolate.h>
#include <src/interpreter/bytecode-array-iterator.h>

#include <span>
#include <string>
#include <vector>

namespace evpack::proof {

namespace i = v8::internal;
using i::interpreter::Bytecode;
using i::interpreter::BytecodeArrayIterator;
using i::interpreter::Bytecodes;

inline i::Isolate* engine() { return i::Isolate::Current(); }

// Empty for anything but a string.
std::string text_of(i::Tagged<i::Object> value);

BytecodeArrayIterator code_of(i::Tagged<i::SharedFunctionInfo> function, int start = 0);

// Whether the code from here on may read the accumulator, if asked about, or one of the registers.
bool may_read(const BytecodeArrayIterator& code, std::span<const int> registers, bool accumulator = false);

struct Frame {
  // A function of V8's or a binding has only `function`, if that.
  i::Handle<i::SharedFunctionInfo> function;
  std::string file;
  int offset = -1;
  i::Handle<i::Context> scope;
  i::Handle<i::Context> outer_scope;  // What the function captured.
  std::vector<i::Handle<i::Object>> registers;

  bool is_interpreted() const { return offset >= 0; }
  bool is_app() const { return is_interpreted() && !file.starts_with("node:"); }
  BytecodeArrayIterator code() const { return code_of(*function, offset); }
};

// From the innermost frame, leaving out the binding that asks, to the last of `app_frames` frames of the app's.
std::vector<Frame> frames_to_app(int app_frames = 1, bool with_registers = false);

}  // namespace evpack::proof
