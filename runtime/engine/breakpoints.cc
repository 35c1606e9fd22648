#include "runtime/engine/breakpoints.h"

#include <src/codegen/external-reference-table.h>
#include <src/execution/frame-constants.h>
#include <src/execution/frames.h>
#include <src/interpreter/interpreter.h>
#include <src/objects/bytecode-array-inl.h>
#include <src/objects/js-function-inl.h>

#include <algorithm>

#include "runtime/engine/processor/processor.h"

namespace evpack::breakpoints {
namespace {

using Layout = i::InterpreterFrameConstants;

constexpr size_t kOpcodes = 256;
// Valid code never runs this one, so its entry can lead to any handler.
constexpr uint8_t kSpareOpcode = static_cast<uint8_t>(i::interpreter::Bytecode::kAbort);
// A frame counts its offset from the tagged pointer to the bytecode.
constexpr int kOffsetBias = i::BytecodeArray::kHeaderSize - i::kHeapObjectTag;

constinit Handler* current_handler = nullptr;

i::ObjectPair on_break(int /*count*/, i::Address* arguments, i::Isolate* engine) {
  return current_handler(innermost_frame(engine), i::Tagged<i::Object>(arguments[0]));
}

}  // namespace

// It lies under those of the call into C++, which have a marker in place of a context.
Frame innermost_frame(i::Isolate* engine) {
  const auto read = [](i::Address address) { return *reinterpret_cast<const intptr_t*>(address); };
  i::Address frame = i::Isolate::c_entry_fp(engine->thread_local_top());
  while (i::StackFrame::IsTypeMarker(read(frame + Layout::kContextOrFrameTypeOffset)))
    frame = read(frame + Layout::kCallerFPOffset);
  return Frame(frame);
}

i::Tagged<i::JSFunction> Frame::function() const {
  return i::Cast<i::JSFunction>(*i::FullObjectSlot(pointer_ + Layout::kFunctionOffset));
}

i::FullObjectSlot Frame::slot(i::interpreter::Register name) const {
  return i::FullObjectSlot(pointer_ + static_cast<intptr_t>(name.ToOperand()) * i::kSystemPointerSize);
}

int Frame::offset() const { return i::Smi::ToInt(*slot(i::interpreter::Register::bytecode_offset())) - kOffsetBias; }

void Frame::set_offset(int offset) const {
  slot(i::interpreter::Register::bytecode_offset()).store(i::Smi::FromInt(offset + kOffsetBias));
}

i::ObjectPair run(i::Address opcode_handler, i::Tagged<i::Object> accumulator) {
  dispatch_table()[kSpareOpcode] = opcode_handler;
  return i::MakePair(accumulator, i::Smi::FromInt(kSpareOpcode));
}

i::ObjectPair jump(Frame frame, int offset, i::Tagged<i::Object> accumulator) {
  frame.set_offset(offset);
  return run(reinterpret_cast<i::Address>(processor::dispatch_from_frame), accumulator);
}

void set_handler(Handler* handler) {
  current_handler = handler;
  const auto ours = reinterpret_cast<i::Address>(on_break);
  const i::Address debuggers = i::Runtime::FunctionForId(i::Runtime::kDebugBreakOnBytecode)->entry;
  redirect_calls(handler != nullptr ? debuggers : ours, handler != nullptr ? ours : debuggers);
}

void redirect_calls(i::Address from, i::Address to) {
  static_assert(i::ExternalReferenceTable::OffsetOfEntry(0) == 0 &&
                i::ExternalReferenceTable::kEntrySize == sizeof(i::Address));
  const std::span table(reinterpret_cast<i::Address*>(i::Isolate::Current()->external_reference_table()),
                        i::ExternalReferenceTable::kSize);
  std::ranges::replace(table, from, to);
}

std::span<i::Address> dispatch_table() {
  return {reinterpret_cast<i::Address*>(i::Isolate::Current()->interpreter()->dispatch_table_address()), kOpcodes};
}

}  // namespace evpack::breakpoints
