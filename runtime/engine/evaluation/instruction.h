// One bytecode that the interpreter is about to run, with the registers of its frame.
#pragma once

#include <array>

#include "runtime/engine/breakpoints.h"
#include "runtime/engine/evaluation/frames.h"

namespace evpack::proof {

class Instruction {
 public:
  Instruction(breakpoints::Frame frame, int offset);

  // The instruction that the frame is in the middle of.
  static Instruction running_in(breakpoints::Frame frame) { return {frame, frame.offset()}; }

  Bytecode bytecode() const { return bytecode_; }
  int next_offset() const { return offset_ + prefix_size_ + Bytecodes::Size(bytecode_, scale_); }
  int jump_target() const;
  Instruction at(int offset) const { return {frame_, offset}; }

  uint32_t index(int operand) const;
  int32_t immediate(int operand) const;
  i::Runtime::FunctionId intrinsic() const;
  i::Tagged<i::Object> constant(int operand) const;
  i::interpreter::Register register_at(int operand) const;
  // How many registers it reads from that operand's on.
  int input_count(int operand) const;
  i::Tagged<i::Object> value(int operand, int skipped = 0) const;

  // For one that names a slot of the current scope, or a scope, a slot and how many scopes further out to go.
  i::Tagged<i::Context> scope() const;
  int scope_slot() const { return static_cast<int>(index(names_a_scope() ? 1 : 0)); }
  i::Tagged<i::Context> current_scope() const;

  breakpoints::Frame frame() const { return frame_; }
  i::Tagged<i::SharedFunctionInfo> function() const;

 private:
  static constexpr size_t kLongest = 24;

  i::Address operand_start(int operand) const;
  bool names_a_scope() const { return Bytecodes::NumberOfOperands(bytecode_) > 1; }

  breakpoints::Frame frame_;
  int offset_;
  int prefix_size_ = 0;
  Bytecode bytecode_ = Bytecode::kIllegal;
  i::interpreter::OperandScale scale_ = i::interpreter::OperandScale::kSingle;
  std::array<uint8_t, kLongest> bytes_{};  // A copy, because the collector moves bytecode.
};

}  // namespace evpack::proof
