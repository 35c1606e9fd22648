// Borrows the path by which the interpreter calls the debugger, when it meets an opcode such as DebugBreak0.
#pragma once

#include <src/execution/isolate.h>
#include <src/interpreter/bytecode-register.h>
#include <src/runtime/runtime-utils.h>

#include <span>

namespace evpack::breakpoints {

namespace i = v8::internal;

// The frame of an interpreted function.
class Frame {
 public:
  explicit Frame(i::Address pointer) : pointer_(pointer) {}
  i::Address address() const { return pointer_; }

  i::Tagged<i::JSFunction> function() const;
  i::FullObjectSlot slot(i::interpreter::Register name) const;
  int offset() const;
  void set_offset(int offset) const;

 private:
  i::Address pointer_;
};

// For a function of V8's runtime: the frame of the JavaScript function that has called it.
Frame innermost_frame(i::Isolate* engine);

// It returns what one of the next two functions gives.
using Handler = i::ObjectPair(Frame frame, i::Tagged<i::Object> accumulator);

// Goes on with the interpreter's code for an opcode.
i::ObjectPair run(i::Address opcode_handler, i::Tagged<i::Object> accumulator);
// Goes on with another instruction of the function.
i::ObjectPair jump(Frame frame, int offset, i::Tagged<i::Object> accumulator);

// For the main thread. Null gives the path back to the debugger.
void set_handler(Handler* handler);

// Has V8's builtins call another C++ function in place of one of V8's.
void redirect_calls(i::Address from, i::Address to);

// The interpreter's code for each opcode.
std::span<i::Address> dispatch_table();

}  // namespace evpack::breakpoints
