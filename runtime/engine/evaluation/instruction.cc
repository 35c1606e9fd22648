#include "runtime/engine/evaluation/instruction.h"

#include <src/interpreter/bytecode-decoder.h>
#include <src/interpreter/interpreter-intrinsics.h>
#include <src/objects/bytecode-array-inl.h>
#include <src/objects/contexts-inl.h>
#include <src/objects/js-function-inl.h>

#include "runtime/engine/evaluation/stepper.h"

namespace evpack::proof {

using i::interpreter::BytecodeDecoder;
using i::interpreter::OperandType;
using i::interpreter::Register;

Instruction::Instruction(breakpoints::Frame frame, int offset) : frame_(frame), offset_(offset) {
  const auto code = Stepper::original_bytecode(function());
  bytecode_ = Bytecodes::FromByte(code->get(offset));
  if (Bytecodes::IsPrefixScalingBytecode(bytecode_)) {
    scale_ = Bytecodes::PrefixBytecodeToOperandScale(bytecode_);
    prefix_size_ = 1;
    bytecode_ = Bytecodes::FromByte(code->get(offset + 1));
  }
  const auto* start = reinterpret_cast<const uint8_t*>(code->GetFirstBytecodeAddress()) + offset + prefix_size_;
  std::copy_n(start, Bytecodes::Size(bytecode_, scale_), bytes_.begin());
}

int Instruction::jump_target() const {
  const int distance = Bytecodes::IsJumpConstant(bytecode_) ? i::Smi::ToInt(constant(0)) : static_cast<int>(index(0));
  return offset_ + prefix_size_ + (bytecode_ == Bytecode::kJumpLoop ? -distance : distance);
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
  return function()->GetBytecodeArray(engine())->constant_pool()->get(index(operand));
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
  return *frame_.slot(Register(register_at(operand).index() + skipped));
}

i::Tagged<i::Context> Instruction::current_scope() const {
  return i::Cast<i::Context>(*frame_.slot(Register::current_context()));
}

i::Tagged<i::Context> Instruction::scope() const {
  if (!names_a_scope()) return current_scope();
  auto scope = i::Cast<i::Context>(value(0));
  for (uint32_t depth = index(2); depth > 0; depth--) scope = scope->previous();
  return scope;
}

i::Runtime::FunctionId Instruction::intrinsic() const {
  using i::interpreter::IntrinsicsHelper;
  return IntrinsicsHelper::ToRuntimeId(static_cast<IntrinsicsHelper::IntrinsicId>(index(0)));
}

i::Tagged<i::SharedFunctionInfo> Instruction::function() const { return frame_.function()->shared(); }

}  // namespace evpack::proof
