#include "packer/snapshot/stepper.h"

#include <src/codegen/external-reference-table.h>
#include <src/execution/frame-constants.h>
#include <src/execution/frames-inl.h>
#include <src/interpreter/interpreter.h>
#include <src/objects/bytecode-array-inl.h>

#include <algorithm>

namespace evpack::proof {
namespace {

using Layout = i::InterpreterFrameConstants;

constexpr size_t kOpcodes = 256;
// Valid code never runs this one, so its entry can lead to any handler.
constexpr uint8_t kSpareOpcode = static_cast<uint8_t>(Bytecode::kAbort);
// A frame counts its offset from the tagged pointer to the bytecode.
constexpr int kOffsetBias = i::BytecodeArray::kHeaderSize - i::kHeapObjectTag;

i::Address debugger_entry() { return i::Runtime::FunctionForId(i::Runtime::kDebugBreakOnBytecode)->entry; }

// V8's builtins call C++ through this table.
void replace_runtime_function(i::Address old_entry, i::Address new_entry) {
  const std::span table(reinterpret_cast<i::Address*>(engine()->external_reference_table()),
                        i::ExternalReferenceTable::kSize);
  std::ranges::replace(table, old_entry, new_entry);
}

// It lies under the frames of the call into C++ and of the handler, which have a marker in place of a context.
i::Address interpreted_frame() {
  const auto read = [](i::Address address) { return *reinterpret_cast<const intptr_t*>(address); };
  i::Address frame = i::Isolate::c_entry_fp(engine()->thread_local_top());
  while (i::StackFrame::IsTypeMarker(read(frame + i::CommonFrameConstants::kContextOrFrameTypeOffset)))
    frame = read(frame + i::CommonFrameConstants::kCallerFPOffset);
  return frame;
}

// When a handler returns, the interpreter goes on to the next instruction with the accumulator as it is.
[[gnu::naked]] void skip_handler() { asm("ret"); }

}  // namespace

Stepper::Stepper(std::function<void(Step&)> before)
    : before_(std::move(before)),
      table_(reinterpret_cast<i::Address*>(engine()->interpreter()->dispatch_table_address()), kOpcodes),
      handlers_(std::from_range, table_) {
  current_ = this;
  replace_runtime_function(debugger_entry(), reinterpret_cast<i::Address>(on_break));
  // A handler for wide operands is found through its prefix, and cannot be replaced alone.
  intercept({{Bytecode::kWide, Bytecode::kExtraWide}});
}

Stepper::~Stepper() {
  const i::HandleScope handles(engine());
  for (const auto& [id, function] : watched_) {
    const auto original = open<i::BytecodeArray>(function.original);
    std::memcpy(reinterpret_cast<void*>(open<i::BytecodeArray>(function.changed)->GetFirstBytecodeAddress()),
                reinterpret_cast<const void*>(original->GetFirstBytecodeAddress()), original->length());
  }
  std::ranges::copy(handlers_, table_.begin());
  replace_runtime_function(reinterpret_cast<i::Address>(on_break), debugger_entry());
  current_ = nullptr;
}

void Stepper::intercept(std::span<const Bytecode> bytecodes) {
  for (const Bytecode bytecode : bytecodes)
    table_[Bytecodes::ToByte(bytecode)] = handlers_[Bytecodes::ToByte(Bytecode::kDebugBreak1)];
}

void Stepper::watch(i::Tagged<i::SharedFunctionInfo> function) {
  const int id = function->unique_id();
  if (watched_.contains(id)) return;
  const auto code = i::handle(function->GetBytecodeArray(engine()), engine());
  const auto original = engine()->factory()->CopyBytecodeArray(code);
  watched_[id] = {keep(*code), keep(*original)};
  for (BytecodeArrayIterator instruction(i::handle(*original, engine())); !instruction.done(); instruction.Advance()) {
    const int offset = instruction.current_offset();
    code->set(offset, Bytecodes::ToByte(Bytecodes::GetDebugBreak(Bytecodes::FromByte(original->get(offset)))));
  }
}

i::Tagged<i::BytecodeArray> Stepper::original_bytecode(i::Tagged<i::SharedFunctionInfo> function) {
  const auto code = function->GetBytecodeArray(engine());
  if (!Bytecodes::IsDebugBreak(Bytecodes::FromByte(code->get(0)))) return code;
  return *open<i::BytecodeArray>(current_->watched_.at(function->unique_id()).original);
}

int Stepper::offset_in(i::Address frame) {
  return i::Smi::ToInt(*i::FullObjectSlot(frame + Layout::kBytecodeOffsetFromFp)) - kOffsetBias;
}

i::ObjectPair Stepper::on_break(int /*count*/, i::Address* arguments, i::Isolate* /*isolate*/) {
  return current_->report(i::Tagged<i::Object>(arguments[0]));
}

i::ObjectPair Stepper::report(i::Tagged<i::Object> accumulator) {
  const i::HandleScope handles(engine());
  const i::Address frame = interpreted_frame();
  const i::FullObjectSlot running(frame + Layout::kBytecodeArrayFromFp);
  const int offset = offset_in(frame);
  const uint8_t opcode = i::TrustedCast<i::BytecodeArray>(*running)->get(offset);
  if (is_reporting_) return go_on(accumulator, handlers_[opcode]);

  const Instruction instruction = Instruction::running_in(frame);
  Step step{instruction, i::handle(accumulator, engine()), Bytecodes::IsDebugBreak(Bytecodes::FromByte(opcode))};
  is_reporting_ = true;
  before_(step);
  is_reporting_ = false;

  // Its handler would take the register from the opcode, which watching has replaced.
  if (Bytecodes::IsShortStar(instruction.bytecode())) {
    instruction.slot(instruction.register_at(0)).store(*step.accumulator);
    step.is_skipped = true;
  }
  if (step.is_skipped) return go_on(*step.accumulator, reinterpret_cast<i::Address>(skip_handler));
  const auto original = original_bytecode(instruction.function()->shared());
  // The interpreter leaves a function by looking at the opcode once more.
  if (Bytecodes::Returns(instruction.bytecode())) running.store(original);
  return go_on(*step.accumulator, handlers_[original->get(offset)]);
}

i::ObjectPair Stepper::go_on(i::Tagged<i::Object> accumulator, i::Address handler) {
  table_[kSpareOpcode] = handler;
  return i::MakePair(accumulator, i::Smi::FromInt(kSpareOpcode));
}

}  // namespace evpack::proof
