#include "packer/snapshot/proofs.h"

#include <src/api/api-inl.h>
#include <src/codegen/compiler.h>
#include <src/codegen/handler-table.h>
#include <src/execution/frames-inl.h>
#include <src/interpreter/bytecode-array-iterator.h>
#include <src/objects/js-regexp.h>
#include <src/objects/scope-info-inl.h>

#include <algorithm>
#include <vector>

namespace evpack {
namespace {

namespace i = v8::internal;
using i::interpreter::Bytecode;
using i::interpreter::BytecodeArrayIterator;
using i::interpreter::Bytecodes;

i::Isolate* engine() { return i::Isolate::Current(); }

std::string text_of(i::Tagged<i::Object> value) {
  return i::IsString(value) ? i::Cast<i::String>(value)->ToStdString() : std::string();
}

struct Frame {
  std::string file;  // Empty for V8's own functions.
  i::Handle<i::SharedFunctionInfo> function;
  i::Handle<i::Context> scope;
  int offset = -1;

  bool is_app() const { return offset >= 0 && !file.starts_with("node:"); }
  BytecodeArrayIterator code_from(int start) const {
    return BytecodeArrayIterator(i::handle(function->GetBytecodeArray(engine()), engine()), start);
  }
};

// From the innermost frame to the first of the app's.
std::vector<Frame> frames_to_app() {
  std::vector<Frame> frames;
  for (i::JavaScriptStackFrameIterator stack(engine()); !stack.done(); stack.Advance()) {
    Frame& frame = frames.emplace_back();
    frame.function = i::handle(stack.frame()->function()->shared(), engine());
    if (!stack.frame()->is_unoptimized_js()) continue;
    frame.file = text_of(i::Cast<i::Script>(frame.function->script())->name());
    frame.scope = i::handle(i::Cast<i::Context>(stack.frame()->context()), engine());
    frame.offset = i::UnoptimizedJSFrame::cast(stack.frame())->GetBytecodeOffset();
    if (frame.is_app()) break;
  }
  return frames;
}

bool only_moves_a_value(Bytecode code) {
  return Bytecodes::IsAnyStar(code) || code == Bytecode::kLdar || code == Bytecode::kMov;
}

bool is_unobservable(Bytecode code) {
  return only_moves_a_value(code) || Bytecodes::IsAccumulatorLoadWithoutEffects(code) ||
         code == Bytecode::kThrowReferenceErrorIfHole;
}

// Follows bytecode, skipping what only moves values between registers.
class Matcher {
 public:
  explicit Matcher(const Frame& frame, int start) : code_(frame.code_from(start)) {}

  // Moves onto the next instruction if it is this one. A property's name can be asked for too.
  bool next_is(Bytecode expected, std::string_view property = {}) {
    if (std::exchange(has_started_, true)) code_.Advance();
    while (!code_.done() && only_moves_a_value(code_.current_bytecode())) code_.Advance();
    return !code_.done() && code_.current_bytecode() == expected &&
           (property.empty() || text_of(*constant(1)) == property);
  }

  i::Handle<i::Object> constant(int operand) const { return code_.GetConstantForOperand(operand, engine()); }
  const BytecodeArrayIterator* operator->() const { return &code_; }

 private:
  BytecodeArrayIterator code_;
  bool has_started_ = false;
};

bool is_word_character(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

// For `name => /^word/i.test(name)` and `name => name.startsWith('word')`.
std::optional<std::string> prefix_tested_by(i::Handle<i::SharedFunctionInfo> test) {
  i::IsCompiledScope compiled = test->is_compiled_scope(engine());
  if (!compiled.is_compiled() && !i::Compiler::Compile(engine(), test, i::Compiler::CLEAR_EXCEPTION, &compiled))
    return {};
  const Frame body{.function = test};
  const auto name = i::interpreter::Register::FromParameterIndex(1);

  Matcher pattern(body, 0);
  if (pattern.next_is(Bytecode::kCreateRegExpLiteral)) {
    const std::string source = text_of(*pattern.constant(0));
    const bool matches = source.starts_with('^') && std::ranges::all_of(source.substr(1), is_word_character) &&
                         pattern.next_is(Bytecode::kGetNamedProperty, "test") &&
                         pattern.next_is(Bytecode::kCallProperty1) && pattern->GetRegisterOperand(2) == name &&
                         pattern.next_is(Bytecode::kReturn);
    return matches ? std::optional(source.substr(1)) : std::nullopt;
  }
  Matcher call(body, 0);
  if (!call.next_is(Bytecode::kGetNamedProperty, "startsWith") || call->GetRegisterOperand(0) != name ||
      !call.next_is(Bytecode::kLdaConstant)) {
    return std::nullopt;
  }
  const std::string prefix = text_of(*call.constant(0));
  return call.next_is(Bytecode::kCallProperty1) && call.next_is(Bytecode::kReturn) ? std::optional(prefix)
                                                                                   : std::nullopt;
}

// The name of the property that the frame's current call fetched its callee from.
std::string method_being_called(const Frame& frame) {
  const i::interpreter::Register callee = frame.code_from(frame.offset).GetRegisterOperand(0);
  std::string loaded;
  std::string method;
  for (auto code = frame.code_from(0); code.current_offset() < frame.offset; code.Advance()) {
    const Bytecode current = code.current_bytecode();
    if (Bytecodes::IsAnyStar(current)) {
      if (code.GetStarTargetRegister() == callee) method = loaded;
    } else {
      loaded = current == Bytecode::kGetNamedProperty ? text_of(*code.GetConstantForOperand(1, engine())) : "";
    }
  }
  return method;
}

bool has_run_at(i::Tagged<i::Script> script, int position) {
  i::Tagged<i::SharedFunctionInfo> innermost;
  i::SharedFunctionInfo::ScriptIterator functions(engine(), script);
  for (auto function = functions.Next(); !function.is_null(); function = functions.Next()) {
    if (position < function->StartPosition() || position >= function->EndPosition()) continue;
    // A field initialiser's range is its whole class, so it says nothing.
    if (i::IsClassInitializerFunction(function->kind())) return true;
    if (innermost.is_null() || function->StartPosition() >= innermost->StartPosition()) innermost = function;
  }
  return innermost.is_null() || innermost->is_compiled();
}

int uses_that_have_run(i::DirectHandle<i::Script> script, const std::string& word) {
  const i::DirectHandle<i::String> source(i::Cast<i::String>(script->source()), engine());
  const auto wanted = engine()->factory()->NewStringFromUtf8(word).ToHandleChecked();
  const auto is_part_of_name = [&](int at) {
    return at >= 0 && at < static_cast<int>(source->length()) && source->Get(at) < 0x80 &&
           is_word_character(static_cast<char>(source->Get(at)));
  };
  int count = 0;
  for (int at = -1; (at = i::String::IndexOf(engine(), source, wanted, at + 1)) >= 0;) {
    if (!is_part_of_name(at - 1) && !is_part_of_name(at + wanted->length()) && has_run_at(*script, at)) count++;
  }
  return count;
}

bool may_be_seen_by_eval(i::Tagged<i::Script> script) {
  i::SharedFunctionInfo::ScriptIterator functions(engine(), script);
  for (auto function = functions.Next(); !function.is_null(); function = functions.Next()) {
    if (!function->is_compiled()) continue;
    for (auto code = Frame{.function = i::handle(function, engine())}.code_from(0); !code.done(); code.Advance()) {
      if (code.current_bytecode() == Bytecode::kCallRuntime &&
          code.GetRuntimeIdOperand(0) == i::Runtime::kResolvePossiblyDirectEval) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

CodePlace innermost_app_code() {
  const i::HandleScope handles(engine());
  const std::vector<Frame> frames = frames_to_app();
  if (frames.empty() || !frames.back().is_app()) return {};
  const Frame& frame = frames.back();
  i::SharedFunctionInfo::EnsureSourcePositionsAvailable(engine(), frame.function);
  const int position = frame.function->GetBytecodeArray(engine())->SourcePosition(frame.offset);
  return {frame.file, i::Cast<i::Script>(frame.function->script())->GetLineNumber(position) + 1};
}

std::string innermost_app_file() {
  const i::HandleScope handles(engine());
  const std::vector<Frame> frames = frames_to_app();
  return frames.empty() || !frames.back().is_app() ? "" : frames.back().file;
}

bool parent_can_be_run_again() {
  const i::HandleScope handles(engine());
  const std::vector<Frame> frames = frames_to_app();
  if (frames.size() < 2) return false;
  const Frame& parent = frames.back();
  const auto is_loader = [](const Frame& frame) {
    return frame.file == "node:internal/modules/cjs/loader" || frame.file.starts_with("node:internal/snapshot/");
  };
  if (!parent.is_app() || !parent.function->is_wrapped() || !i::IsGeneratorFunction(parent.function->kind()) ||
      !std::all_of(frames.begin(), frames.end() - 1, is_loader) ||
      text_of(frames[frames.size() - 2].function->Name()) != "require" ||
      parent.code_from(parent.offset).current_bytecode() != Bytecode::kCallUndefinedReceiver1 ||
      i::HandlerTable(parent.function->GetBytecodeArray(engine())).LookupHandlerIndexForRange(parent.offset) >= 0) {
    return false;
  }
  // A statement starts after the Return with which V8 ends its handling of a resumed generator.
  bool is_resuming = false;
  bool is_clean = false;
  for (auto code = parent.code_from(0); code.current_offset() < parent.offset; code.Advance()) {
    const Bytecode current = code.current_bytecode();
    is_clean = (is_resuming && current == Bytecode::kReturn) || (is_clean && is_unobservable(current));
    is_resuming = current == Bytecode::kResumeGenerator || (is_resuming && current != Bytecode::kReturn);
  }
  return is_clean;
}

std::optional<std::string> prefix_that_names_are_filtered_by() {
  const i::HandleScope handles(engine());
  const std::vector<Frame> frames = frames_to_app();
  if (frames.empty() || !frames.back().is_app() || (frames.size() > 1 && !frames[frames.size() - 2].file.empty()))
    return {};
  Matcher code(frames.back(), frames.back().offset);
  if (!code.next_is(Bytecode::kCallProperty1) || method_being_called(frames.back()) != "keys" ||
      !code.next_is(Bytecode::kGetNamedProperty, "filter") || !code.next_is(Bytecode::kCreateClosure)) {
    return std::nullopt;
  }
  const auto test = i::Cast<i::SharedFunctionInfo>(code.constant(0));
  return code.next_is(Bytecode::kCallProperty1) ? prefix_tested_by(test) : std::nullopt;
}

bool property_is_called_at_once() {
  const i::HandleScope handles(engine());
  const std::vector<Frame> frames = frames_to_app();
  if (frames.size() != 2 || !frames[1].is_app()) return false;
  auto code = frames[1].code_from(frames[1].offset);
  if (code.current_bytecode() != Bytecode::kGetNamedProperty) return false;
  const auto receiver = code.GetRegisterOperand(0);
  code.Advance();
  if (!Bytecodes::IsAnyStar(code.current_bytecode())) return false;
  const auto method = code.GetStarTargetRegister();
  // V8 keeps a callee in its register until the call, so the first call to come must be that one.
  while (!code.done() && !Bytecodes::IsCallOrConstruct(code.current_bytecode())) code.Advance();
  return !code.done() &&
         (code.current_bytecode() == Bytecode::kCallProperty0 || code.current_bytecode() == Bytecode::kCallProperty1) &&
         code.GetRegisterOperand(0) == method && code.GetRegisterOperand(1) == receiver;
}

std::optional<CapturedVariable> variable_that_takes_result() {
  const i::HandleScope handles(engine());
  const std::vector<Frame> frames = frames_to_app();
  if (frames.size() != 2 || !frames[1].is_app()) return std::nullopt;
  const Frame& caller = frames[1];
  auto code = caller.code_from(caller.offset);
  if (code.current_bytecode() != Bytecode::kCallProperty0 || method_being_called(caller) != "cwd") return std::nullopt;
  code.Advance();
  if (code.current_bytecode() != Bytecode::kStaCurrentContextSlot &&
      code.current_bytecode() != Bytecode::kStaCurrentContextSlotNoCell) {
    return std::nullopt;
  }
  const int index = static_cast<int>(code.GetContextSlotOperand(0));
  code.Advance();
  if (Bytecodes::ReadsAccumulator(code.current_bytecode()) || !Bytecodes::WritesAccumulator(code.current_bytecode()))
    return {};

  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  const i::DirectHandle<i::ScopeInfo> names(caller.scope->scope_info(), engine());
  for (const auto* local : i::ScopeInfo::IterateLocalNames(names)) {
    if (names->ContextHeaderLength() + local->index() != index) continue;
    const i::DirectHandle<i::Object> script(caller.function->script(), engine());
    return CapturedVariable{{isolate, v8::Utils::ToLocal(i::Cast<i::Object>(caller.scope))},
                            {isolate, v8::Utils::ToLocal(script)},
                            index,
                            text_of(local->name())};
  }
  return std::nullopt;
}

bool is_unread(const CapturedVariable& variable) {
  const i::HandleScope handles(engine());
  const auto script = i::Cast<i::Script>(v8::Utils::OpenDirectHandle(*variable.script.Get(v8::Isolate::GetCurrent())));
  return uses_that_have_run(script, variable.name) == 1 && !may_be_seen_by_eval(*script);
}

}  // namespace evpack
