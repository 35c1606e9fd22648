#include "packer/snapshot/redone_reads.h"

#include <absl/strings/ascii.h>
#include <src/api/api-inl.h>
#include <src/base/strings.h>
#include <src/objects/scope-info-inl.h>

#include <map>
#include <optional>
#include <ranges>

#include "packer/snapshot/frames.h"

namespace evpack {
namespace {

using namespace proof;

// A number for the earliest and for the latest result of the read. Sums of it lie between the two.
struct Span {
  double early;
  double late;
  bool operator==(const Span&) const = default;
};

// Nothing stands for a value that is no number and does not depend on the read.
using Value = std::optional<Span>;

bool varies(const Value& value) { return value && value->early != value->late; }

Span span_of(RedoneRead read) { return read == RedoneRead::kMonotonicClock ? Span{0, 1e12} : Span{1e12, 1e14}; }

Value known(i::Tagged<i::Object> value) {
  return i::IsNumber(value) ? Value({i::Object::NumberValue(value), i::Object::NumberValue(value)}) : std::nullopt;
}

template <class T>
i::DirectHandle<T> open(const v8::Global<v8::Data>& global) {
  return i::Cast<T>(v8::Utils::OpenDirectHandle(*global.Get(v8::Isolate::GetCurrent())));
}

v8::Global<v8::Data> keep(i::Tagged<i::Object> object) {
  return {v8::Isolate::GetCurrent(), v8::Utils::ToLocal(i::direct_handle(object, engine()))};
}

// Runs the straight code after the read on Spans, until no register depends on it.
class Follower {
 public:
  Follower(const Frame& frame, RedoneRead read, std::vector<WaitingVariable>& variables)
      : frame_(frame), read_(read), variables_(variables), code_(frame.code()), accumulator_(span_of(read)) {}

  bool follow() {
    const auto is_varying = [](const auto& entry) { return varies(entry.second); };
    for (code_.Advance(); varies(accumulator_) || std::ranges::any_of(registers_, is_varying); code_.Advance()) {
      if (!execute()) return nothing_varying_is_used() && !is_entered_midway();
    }
    return !is_entered_midway();
  }

 private:
  // False, with nothing done, if the instruction is not understood or its outcome would vary.
  bool execute() {
    const Bytecode current = code_.current_bytecode();
    if (Bytecodes::IsAnyStar(current)) {
      registers_[code_.GetStarTargetRegister().index()] = accumulator_;
      return true;
    }
    switch (current) {
      case Bytecode::kLdar:
        return set(register_value(0));
      case Bytecode::kLdaZero:
        return set(Span{0, 0});
      case Bytecode::kLdaSmi:
        return set(immediate());
      case Bytecode::kTestTypeOf:
        return set(std::nullopt);
      case Bytecode::kLdaCurrentContextSlot:
      case Bytecode::kLdaCurrentContextSlotNoCell:
      case Bytecode::kLdaImmutableCurrentContextSlot:
        return load(*frame_.scope, static_cast<int>(code_.GetContextSlotOperand(0)));
      case Bytecode::kLdaContextSlot:
      case Bytecode::kLdaContextSlotNoCell:
      case Bytecode::kLdaImmutableContextSlot:
        return code_.GetRegisterOperand(0).is_current_context() &&
               load(outer_scope(), static_cast<int>(code_.GetContextSlotOperand(1)));
      case Bytecode::kStaCurrentContextSlot:
      case Bytecode::kStaCurrentContextSlotNoCell:
        return store(*frame_.scope, static_cast<int>(code_.GetContextSlotOperand(0)));
      case Bytecode::kStaContextSlot:
      case Bytecode::kStaContextSlotNoCell:
        return code_.GetRegisterOperand(0).is_current_context() &&
               store(outer_scope(), static_cast<int>(code_.GetContextSlotOperand(1)));
      case Bytecode::kAdd:
        return add(register_value(0), accumulator_, 1);
      case Bytecode::kSub:
        return add(register_value(0), accumulator_, -1);
      case Bytecode::kAddSmi:
        return add(accumulator_, immediate(), 1);
      case Bytecode::kSubSmi:
        return add(accumulator_, immediate(), -1);
      case Bytecode::kTestLessThan:
      case Bytecode::kTestGreaterThan:
      case Bytecode::kTestLessThanOrEqual:
      case Bytecode::kTestGreaterThanOrEqual:
        return compare(register_value(0), accumulator_);
      default:
        return false;
    }
  }

  bool set(const Value& value) {
    accumulator_ = value;
    return true;
  }

  Span immediate() const { return {1.0 * code_.GetImmediateOperand(0), 1.0 * code_.GetImmediateOperand(0)}; }

  Value register_value(int operand) const {
    const int index = code_.GetRegisterOperand(operand).index();
    if (registers_.contains(index)) return registers_.at(index);
    return index >= 0 ? known(*frame_.registers[index]) : std::nullopt;
  }

  i::Tagged<i::Context> outer_scope() const {
    i::Tagged<i::Context> scope = *frame_.scope;
    for (uint32_t depth = code_.GetUnsignedImmediateOperand(2); depth > 0; depth--) scope = scope->previous();
    return scope;
  }

  bool add(const Value& left, const Value& right, int sign) {
    return read_ != RedoneRead::kDirectory && left && right &&
           set(Span{left->early + sign * right->early, left->late + sign * right->late});
  }

  bool compare(const Value& left, const Value& right) {
    return read_ != RedoneRead::kDirectory && left && right &&
           (left->early <=> right->early) == (left->late <=> right->late) && set(std::nullopt);
  }

  WaitingVariable* find(i::Tagged<i::Context> scope, int index) {
    const auto found = std::ranges::find_if(variables_, [&](const WaitingVariable& variable) {
      return variable.index == index && *open<i::Context>(variable.scope) == scope;
    });
    return found == variables_.end() ? nullptr : &*found;
  }

  void note_use(WaitingVariable& variable) {
    variable.followed_uses.emplace(frame_.function->function_literal_id(v8::kRelaxedLoad), code_.current_offset());
  }

  bool load(i::Tagged<i::Context> scope, int index) {
    has_loaded_ = true;
    WaitingVariable* variable = find(scope, index);
    if (variable == nullptr) return set(known(*i::Context::Get(i::direct_handle(scope, engine()), index, engine())));
    if (variable->read != read_ || !(is_stored_ || still_holds_result(*variable))) return false;
    note_use(*variable);
    return set(span_of(read_));
  }

  bool store(i::Tagged<i::Context> scope, int index) {
    WaitingVariable* variable = find(scope, index);
    if (accumulator_ != span_of(read_) || (variable != nullptr && variable->read != read_)) return false;
    if (variable == nullptr) {
      const std::string name = name_in(scope, index);
      if (name.empty()) return false;
      variable = &variables_.emplace_back(keep(scope), keep(frame_.function->script()), index, name, read_);
      variable->has_own_declaration = is_captured(scope);
    }
    note_use(*variable);
    return is_stored_ = true;
  }

  // Empty for a parameter, which `arguments` can read without naming it.
  static std::string name_in(i::Tagged<i::Context> scope, int index) {
    const i::DirectHandle<i::ScopeInfo> names(scope->scope_info(), engine());
    for (const auto* local : i::ScopeInfo::IterateLocalNames(names)) {
      if (names->ContextHeaderLength() + local->index() != index) continue;
      return names->ContextLocalIsParameter(local->index()) ? "" : text_of(local->name());
    }
    return {};
  }

  bool is_captured(i::Tagged<i::Context> scope) const {
    i::Tagged<i::Context> outer = *frame_.outer_scope;
    while (outer != scope && !i::IsNativeContext(outer)) outer = outer->previous();
    return outer == scope;
  }

  bool nothing_varying_is_used() {
    const Bytecode next = code_.current_bytecode();
    std::erase_if(registers_, [](const auto& entry) { return !varies(entry.second); });
    // The full analysis is slow on the function that wraps a large bundle, where the next instruction tells.
    if (registers_.empty() && Bytecodes::WritesAccumulator(next)) return !Bytecodes::ReadsAccumulator(next);
    return !may_read(code_, std::vector(std::from_range, std::views::keys(registers_)), varies(accumulator_));
  }

  // A jump into the followed code would load a variable without being followed.
  bool is_entered_midway() const {
    if (!has_loaded_) return false;
    for (auto code = code_of(*frame_.function); !code.done(); code.Advance()) {
      if (!Bytecodes::IsJump(code.current_bytecode())) continue;
      if (code.GetJumpTargetOffset() > frame_.offset && code.GetJumpTargetOffset() < code_.current_offset())
        return true;
    }
    return false;
  }

  const Frame& frame_;
  RedoneRead read_;
  std::vector<WaitingVariable>& variables_;
  BytecodeArrayIterator code_;
  Value accumulator_;
  std::map<int, Value> registers_;
  bool has_loaded_ = false;
  bool is_stored_ = false;
};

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

size_t uses_that_have_run(i::DirectHandle<i::Script> script, const std::string& word) {
  const i::DirectHandle<i::String> source(i::Cast<i::String>(script->source()), engine());
  const auto wanted = engine()->factory()->NewStringFromUtf8(word).ToHandleChecked();
  const auto is_part_of_name = [&](int at) {
    const int character = at >= 0 && at < static_cast<int>(source->length()) ? source->Get(at) : 0;
    return character < 0x80 && (absl::ascii_isalnum(character) || character == '_');
  };
  size_t count = 0;
  for (int at = -1; (at = i::String::IndexOf(engine(), source, wanted, at + 1)) >= 0;) {
    if (!is_part_of_name(at - 1) && !is_part_of_name(at + wanted->length()) && has_run_at(*script, at)) count++;
  }
  return count;
}

// An identifier can spell any of its characters as \u0061 or \u{61}.
bool may_have_run_escaped(i::DirectHandle<i::Script> script, std::string_view name) {
  if (!std::ranges::all_of(name, absl::ascii_isascii)) return true;
  const i::DirectHandle<i::String> source(i::Cast<i::String>(script->source()), engine());
  const auto escape = engine()->factory()->NewStringFromAsciiChecked("\\u");
  for (int at = -1; (at = i::String::IndexOf(engine(), source, escape, at + 1)) >= 0;) {
    const auto character = [&](uint32_t index) { return index < source->length() ? source->Get(index) : 0; };
    uint32_t digit = at + (character(at + 2) == '{' ? 3 : 2);
    while (character(digit) == '0') digit++;
    const int high = v8::base::HexValue(character(digit));
    const int low = v8::base::HexValue(character(digit + 1));
    const bool ends_here = digit == at + 4U || character(digit + 2) == '}';
    if (ends_here && high > 0 && low >= 0 && name.contains(static_cast<char>(high * 16 + low)) &&
        has_run_at(*script, at))
      return true;
  }
  return false;
}

bool may_have_run_eval(i::Tagged<i::Script> script) {
  i::SharedFunctionInfo::ScriptIterator functions(engine(), script);
  for (auto function = functions.Next(); !function.is_null(); function = functions.Next()) {
    if (!function->is_compiled()) continue;
    for (auto code = code_of(function); !code.done(); code.Advance()) {
      if (code.current_bytecode() == Bytecode::kCallRuntime &&
          code.GetRuntimeIdOperand(0) == i::Runtime::kResolvePossiblyDirectEval) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

bool follow_read(RedoneRead read, std::vector<WaitingVariable>& variables) {
  constexpr int kMostWrappers = 3;
  const i::HandleScope handles(engine());
  const std::vector<Frame> frames = frames_to_app(kMostWrappers, true);
  std::span callers = frames;
  if (read == RedoneRead::kWallClock) {
    if (frames.empty() || frames[0].function.is_null() || !frames[0].function->HasBuiltinId() ||
        frames[0].function->builtin_id() != i::Builtin::kDateNow) {
      return false;
    }
    callers = callers.subspan(1);
  }
  for (const Frame& frame : callers) {
    if (!frame.is_interpreted()) return false;
    auto code = frame.code();
    const Bytecode call = code.current_bytecode();
    if (call != Bytecode::kGetNamedProperty && (call < Bytecode::kCallAnyReceiver || call > Bytecode::kCallWithSpread))
      return false;
    code.Advance();
    if (code.current_bytecode() != Bytecode::kReturn || i::IsResumableFunction(frame.function->kind())) {
      return frame.is_app() && Follower(frame, read, variables).follow();
    }
  }
  return false;
}

bool is_otherwise_unread(const WaitingVariable& variable) {
  const i::HandleScope handles(engine());
  const auto script = open<i::Script>(variable.script);
  const bool is_exported = open<i::Context>(variable.scope)->scope_info()->is_script_scope();
  return !is_exported && !may_have_run_eval(*script) && !may_have_run_escaped(script, variable.name) &&
         uses_that_have_run(script, variable.name) ==
             variable.followed_uses.size() + (variable.has_own_declaration ? 1 : 0);
}

bool still_holds_result(const WaitingVariable& variable) {
  const i::HandleScope handles(engine());
  const auto value = i::Context::Get(open<i::Context>(variable.scope), variable.index, engine());
  if (variable.read == RedoneRead::kDirectory) return i::IsString(*value) && text_of(*value) == kStandInDirectory;
  return i::IsNumber(*value) && i::Object::NumberValue(*value) == stand_in_time(variable.read);
}

}  // namespace evpack
