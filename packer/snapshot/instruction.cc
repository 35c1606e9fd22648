#include "packer/snapshot/instruction.h"

#include <src/execution/frame-constants.h>
#include <src/interpreter/bytecode-decoder.h>
#include <src/objects/bytecode-array-inl.h>
#include <src/objects/js-function-inl.h>

#include "packer/snapshot/stepper.h"

namespace evpack::proof {
namespace {

using i::interpreter::BytecodeDecoder;
using i::interpreter::OperandType;
using i::interpreter::Register;

i::Tagged<i::JSFunction> function_of(i::Address frame) {
  return i::Cast<i::JSFunction>(*i::FullObjectSlot(frame + i::StandardFrameConstants::kFunctionOffset));
}

}  // namespace

Instruction::Instruction(i::Address frame, i::Tagged<i::BytecodeArray> code, int offset)
    : frame_(frame), offset_(offset), bytecode_(Bytecodes::FromByte(code->get(offset))) {
  if (Bytecodes::IsPrefixScalingBytecode(bytecode_)) {
    scale_ = Bytecodes::PrefixBytecodeToOperandScale(bytecode_);
    prefix_size_ = 1;
    bytecode_ = Bytecodes::FromByte(code->get(offset + 1));
  }
  const auto* start = reinterpret_cast<const uint8_t*>(code->GetFirstBytecodeAddress()) + offset + prefix_size_;
  std::copy_n(start, Bytecodes::Size(bytecode_, scale_), bytes_.begin());
}

Instruction Instruction::running_in(i::Address frame) {
  return {frame, Stepper::original_bytecode(function_of(frame)->shared()), Stepper::offset_in(frame)};
}

Instruction Instruction::at(int offset) const {
  return {frame_, Stepper::original_bytecode(function()->shared()), offset};
}

int Instruction::jump_target() const {
  const int distance = Bytecodes::IsJumpConstant(bytecode_) ? i::Smi::ToInt(constant(0)) : static_cast<int>(index(0));
  return offset_ + prefix_size_ + distance;
}

i::Address Instruction::operand_start(int operand) const {
  return reinterpret_cast<i::Address>(bytes_.data()) + Bytecodes::GetOperandOffset(bytecode_, operand, scale_);
}

uint32_t Instruction::index(int operand) const {
  return BytecodeDecoder::DecodeUnsignedOperand(operand_start(operand), Bytecodes::GetOperandType(bytecode_, operand),
                                                scale_);
}

int32_t Instruction::immediate(int operand) const {
  return BytecodeDecoder::DecodeSignedOperand(operand_start(operand), Bytecodes::GetOperandType(bytecode_, operand),
                                              scale_);
}

i::Tagged<i::Object> Instruction::constant(int operand) const {
  return function()->shared()->GetBytecodeArray(engine())->constant_pool()->get(index(operand));
}

Register Instruction::register_at(int operand) const {
  return Bytecodes::IsShortStar(bytecode_) ? Register::FromShortStar(bytecode_)
                                           : Register::FromOperand(immediate(operand));
}

int Instruction::input_count(int operand) const {
  const OperandType type = Bytecodes::GetOperandType(bytecode_, operand);
  if (!Bytecodes::IsRegisterInputOperandType(type)) return 0;
  return type == OperandType::kRegList ? static_cast<int>(index(operand + 1))
                                       : Bytecodes::GetNumberOfRegistersRepresentedBy(type);
}

i::Tagged<i::Object> Instruction::value(int operand, int skipped) const {
  return *slot(Register(register_at(operand).index() + skipped));
}

i::FullObjectSlot Instruction::slot(Register name) const {
  return i::FullObjectSlot(frame_ + static_cast<intptr_t>(name.ToOperand()) * i::kSystemPointerSize);
}

i::Tagged<i::JSFunction> Instruction::function() const { return function_of(frame_); }

}  // namespace evpack::proof
