#include "runtime/engine/evaluation/unknowns.h"

#include <src/objects/js-function-inl.h>

#include "runtime/binding/convert.h"
#include "runtime/binding/sandbox.h"
#include "runtime/engine/evaluation/data_flow.h"
#include "runtime/engine/evaluation/roles.h"
#include "runtime/engine/evaluation/stepper.h"
#include "runtime/engine/evaluation/unknown_places.h"

namespace evpack {
namespace {

using namespace proof;
using enum Bytecode;

// How a read of launch state begins.
constexpr Bytecode kReads[] = {kCallProperty0, kCallUndefinedReceiver0, kConstruct};

// A generator saves its parameters without naming them.
bool may_hold_unknown(const Instruction& instruction, int operand) {
  return !instruction.register_at(operand).is_parameter() || !i::IsResumableFunction(instruction.function()->kind());
}

// The getter of a function's `arguments`, which reads them from the function's frame.
i::Address arguments_getter() { return i::Builtins::CppEntryOf(i::Builtin::kFunctionPrototypeLegacyArgumentsGetter); }
void refuse_arguments() { sandbox->engine_needs_launch("a function's `arguments` property"); }

}  // namespace

class Unknowns::Tracker {
 public:
  Value ask(std::string_view function, const auto&... arguments) const {
    return call_js(property<Value>(recorder_.Get(isolate()).As<v8::Object>(), function), arguments...);
  }

  Tracker(Stepper& stepper, std::function<void()> on_clock_read)
      : stepper_(stepper), on_clock_read_(std::move(on_clock_read)), places_(ask("prototype"), on_property_read) {
    current_ = this;
    for (const Value function : from_js<std::vector<Value>>(ask("builtinReads"))) {
      const auto shared = i::Cast<i::JSFunction>(*v8::Utils::OpenDirectHandle(*function))->shared();
      if (shared->HasBuiltinId()) builtin_reads_.insert(shared->builtin_id());
    }
    const auto process = call_js(Env::current().hook("require"), "process").As<v8::Object>();
    places_.add_property(process, key("pid"), ask("processId"), v8::ReadOnly);
    stepper_.intercept(kReads);
    breakpoints::redirect_calls(arguments_getter(), reinterpret_cast<i::Address>(refuse_arguments));
  }

  ~Tracker() { breakpoints::redirect_calls(reinterpret_cast<i::Address>(refuse_arguments), arguments_getter()); }
  Tracker(const Tracker&) = delete;
  Tracker& operator=(const Tracker&) = delete;

  bool stand_in_for_variable(std::string_view name, bool is_own_code) {
    const std::optional<Instruction> read = direct_read_of(name);
    if (!read || !i::IsJSObject(read->value(0)) || !i::Cast<i::JSObject>(read->value(0))->HasNamedInterceptor())
      return false;
    const Value unknown = ask("variable", to_local(read->value(0)), name, is_own_code);
    next_result_.Reset(isolate(), unknown);
    stepper_.watch(read->function());
    return true;
  }

  void deliver(Step& step) {
    if (!next_result_.IsEmpty()) step.accumulator = v8::Utils::OpenHandle(*next_result_.Get(isolate()));
    next_result_.Reset();
  }

  void before(Step& step) try {
    const std::optional<Value> unknown = step.is_watched ? unknown_input(step) : std::nullopt;
    if (!unknown) return look_for_unknown(step);
    if (!follow(step)) refuse(*unknown);
  } catch (const PendingException&) {
    sandbox->engine_needs_launch("an exception");
  }

  bool save(std::span<const Value> parked) {
    for (const Value generator : parked) places_.add_generator(*v8::Utils::OpenDirectHandle(*generator));
    return places_.save();
  }

  void reopen() {
    if (places_.reopen()) watch_variables();
  }

  UnknownPlaces& places() { return places_; }

 private:
  void watch_variables() {
    stepper_.intercept(slot_loads_);
    stepper_.intercept(loads_by_name_);
  }

  static void on_property_read(v8::Local<v8::Name> name, const v8::PropertyCallbackInfo<v8::Value>& info) {
    const std::optional<Instruction> read = direct_read_of(from_js<std::string>(name));
    if (!read || to_local(read->value(0)) != info.HolderV2()) return refuse(info.Data());
    current_->stepper_.watch(read->function());
    info.GetReturnValue().Set(info.Data());
  }

  static void refuse(Value unknown) {
    const auto about = property<v8::Local<v8::Object>>(unknown.As<v8::Object>(), "about");
    sandbox->needs_launch(Need::from_script(property<v8::Local<v8::Value>>(about, "cause")));
  }

  bool is_unknown(Value value) const { return places_.is_unknown(*v8::Utils::OpenDirectHandle(*value)); }

  std::optional<Value> unknown_input(const Step& step) const {
    const Instruction& instruction = step.instruction;
    if (Bytecodes::ReadsAccumulator(instruction.bytecode()) && places_.is_unknown(*step.accumulator))
      return to_local(*step.accumulator);
    for (const Value input : inputs_of(instruction)) {
      if (is_unknown(input)) return input;
    }
    return std::nullopt;
  }

  // For an instruction that takes no unknown, but may bring one into its function.
  void look_for_unknown(Step& step) {
    const Instruction& instruction = step.instruction;
    const Bytecode bytecode = instruction.bytecode();
    const Role role = role_of(bytecode);
    if (role == Role::kSlotLoad) {
      if (places_.loads_unknown(instruction)) stepper_.watch(instruction.function());
    } else if (std::ranges::contains(kReads, bytecode)) {
      if (!i::IsJSFunction(instruction.value(0))) return;
      const auto callee = i::Cast<i::JSFunction>(instruction.value(0))->shared();
      if (!callee->IsApiFunction() && !(callee->HasBuiltinId() && builtin_reads_.contains(callee->builtin_id())))
        return;
      if (call(step) && ask("isClockRead", to_local(*step.accumulator))->IsTrue()) on_clock_read_();
    } else if (role == Role::kArgumentList) {
      list_arguments(step);
    } else if (role == Role::kLoadByName &&
               places_.has_variable_named(bytecode == kCallRuntimeForPair ? instruction.value(1)
                                                                          : instruction.constant(0))) {
      sandbox->needs_launch("launch state through eval() or with");
    }
  }

  // A list with an unknown in it is an unknown itself.
  void list_arguments(Step& step) {
    const Instruction& instruction = step.instruction;
    const std::vector<Value> arguments = arguments_listed_by(instruction);
    const auto unknown = std::ranges::find_if(arguments, [&](Value argument) { return is_unknown(argument); });
    if (unknown == arguments.end()) return;
    // Such a list is tied to the variables of the parameters.
    if (instruction.bytecode() == kCreateMappedArguments &&
        instruction.function()->internal_formal_parameter_count_without_receiver() > 0) {
      refuse(*unknown);
    }
    give(step, ask("list", std::string_view(Bytecodes::ToString(instruction.bytecode())),
                   to_local(instruction.frame().function()), arguments));
  }

  // For an instruction that takes an unknown. False if it needs the value.
  bool follow(Step& step) {
    const Instruction& instruction = step.instruction;
    const Bytecode bytecode = instruction.bytecode();
    const Value accumulator = to_local(*step.accumulator);
    const std::string_view name = Bytecodes::ToString(bytecode);
    switch (role_of(bytecode)) {
      case Role::kBranch:
        return branch(step);
      case Role::kCall:
      case Role::kConstruction:
        return call(step);
      case Role::kOperator:
        return give(step, ask("operate", name.substr(0, name.find('_')), to_local(instruction.value(0)), accumulator));
      case Role::kOperatorWithLiteral:
        return give(step, ask("operate", name.substr(0, name.rfind("Smi")), accumulator, instruction.immediate(0)));
      case Role::kRegisterLoad:
        return true;
      case Role::kRegisterStore:
        return may_hold_unknown(instruction, 0);
      case Role::kRegisterMove:
        return may_hold_unknown(instruction, 1);
      case Role::kSlotStore:
        watch_variables();
        return places_.add_variable(instruction.scope(), instruction.scope_slot());
      case Role::kPropertyStore:
        step.is_skipped = true;
        return !places_.is_unknown(instruction.value(0)) && places_.store_property(instruction, step.accumulator);
      case Role::kSuspension:
        places_.add_generator(instruction.value(0));
        return !places_.is_unknown(*step.accumulator);
      case Role::kReturn: {
        const auto caller = direct_caller();
        if (caller) stepper_.watch(*caller);
        return caller.has_value();
      }
      case Role::kNamedLoad:
        return give(step, ask("property", to_local(instruction.value(0)), to_local(instruction.constant(1))));
      case Role::kKeyedLoad:
        if (!places_.is_unknown(instruction.value(0)))
          return give(step, ask("pick", to_local(instruction.value(0)), accumulator));
        return accumulator->IsUint32() && give(step, ask("element", to_local(instruction.value(0)), accumulator));
      case Role::kConversion:
        return give(step, ask("operate", name, accumulator));
      case Role::kTruthTest:
        step.accumulator = v8::Utils::OpenHandle(*ask("isTruthy", accumulator));
        return true;
      case Role::kTypeTest:
        step.accumulator = v8::Utils::OpenHandle(*ask("sampleOfType", accumulator));
        return true;
      case Role::kArgumentList:
      case Role::kSlotLoad:
      case Role::kLoadByName:
      case Role::kOpaque:
        return false;
    }
    std::unreachable();
  }

  static bool give(Step& step, Value result) {
    step.accumulator = v8::Utils::OpenHandle(*result);
    step.is_skipped = true;
    return true;
  }

  bool call(Step& step) {
    const Instruction& instruction = step.instruction;
    const bool constructs = instruction.bytecode() == kConstruct;
    if (constructs && *step.accumulator != instruction.value(0)) return false;
    std::vector<Value> inputs = inputs_of(instruction);
    const Value callee = inputs[0];
    inputs[0] = v8::Undefined(isolate());
    if (!constructs && Bytecodes::GetReceiverMode(instruction.bytecode()) != i::ConvertReceiverMode::kNullOrUndefined)
      inputs.erase(inputs.begin());
    const auto followed = constructs ? std::nullopt : followable(callee);
    const Value result = ask(constructs ? "construct" : "call", callee, inputs, followed ? full_name(**followed) : "");
    if (result->IsUndefined()) {
      // A stack trace would keep the receiver.
      if (!followed || is_unknown(inputs[0])) return false;
      stepper_.watch(**followed);
      return true;
    }
    stepper_.watch(instruction.function());
    return give(step, result);
  }

  // The jump is given a plain value that leads the same way. The unknown then comes back, as the value of `a || b`.
  bool branch(Step& step) {
    const Instruction& jump = step.instruction;
    const Value unknown = to_local(*step.accumulator);
    const Instruction next = jump.at(jump.next_offset());
    switch (jump.bytecode()) {
      case kJumpIfToBooleanTrue:
      case kJumpIfToBooleanTrueConstant:
        if (choose_default(step, "Or", next, jump.jump_target())) return true;
        [[fallthrough]];
      case kJumpIfToBooleanFalse:
      case kJumpIfToBooleanFalseConstant:
        return jump_on(step, ask("isTruthy", unknown), unknown);
      case kJumpIfUndefinedOrNull:
      case kJumpIfUndefinedOrNullConstant:
        if (next.bytecode() == kJump &&
            choose_default(step, "Coalesce", jump.at(jump.jump_target()), next.jump_target()))
          return true;
        return jump_on(step, ask("sampleOfType", unknown), unknown);
      case kJumpIfNotUndefined:
      case kJumpIfNotUndefinedConstant:
        if (choose_default(step, "Default", next, jump.jump_target())) return true;
        [[fallthrough]];
      case kJumpIfUndefined:
      case kJumpIfUndefinedConstant:
      case kJumpIfNull:
      case kJumpIfNullConstant:
      case kJumpIfNotNull:
      case kJumpIfNotNullConstant:
        return jump_on(step, ask("sampleOfType", unknown), unknown);
      default:
        return false;
    }
  }

  bool jump_on(Step& step, Value condition, Value afterwards) {
    step.accumulator = v8::Utils::OpenHandle(*condition);
    next_result_.Reset(isolate(), afterwards);
    return true;
  }

  // For `unknown || 'literal'` and its like, where the launch can choose. `load` must be all that comes before `end`.
  bool choose_default(Step& step, std::string_view operation, const Instruction& load, int end) {
    const std::optional<Value> literal = literal_loaded_by(load);
    return literal && load.next_offset() == end &&
           jump_on(step, v8::True(isolate()), ask("operate", operation, to_local(*step.accumulator), *literal));
  }

  static inline Tracker* current_ = nullptr;
  v8::Global<v8::Value> recorder_{isolate(), call_js(Env::current().hook("require"), "internal/snapshot/unknowns")};
  Stepper& stepper_;
  std::function<void()> on_clock_read_;
  UnknownPlaces places_;
  const std::vector<Bytecode> slot_loads_ = bytecodes_in(Role::kSlotLoad);
  const std::vector<Bytecode> loads_by_name_ = bytecodes_in(Role::kLoadByName);
  absl::flat_hash_set<i::Builtin> builtin_reads_;
  v8::Global<v8::Value> next_result_;  // What the accumulator is to hold at the next instruction.
};

Unknowns::Unknowns(Stepper& stepper, std::function<void()> on_clock_read)
    : tracker_(std::make_unique<Tracker>(stepper, std::move(on_clock_read))) {}
Unknowns::~Unknowns() = default;

bool Unknowns::stand_in_for_variable(std::string_view name, bool is_own_code) {
  return tracker_->stand_in_for_variable(name, is_own_code);
}

void Unknowns::deliver(Step& step) { tracker_->deliver(step); }
void Unknowns::before(Step& step) { tracker_->before(step); }

bool Unknowns::has_guesses() const { return tracker_->ask("hasGuesses")->IsTrue(); }

void Unknowns::reopen() { tracker_->reopen(); }

proof::UnknownPlaces& Unknowns::places() { return tracker_->places(); }

bool Unknowns::save(std::span<const Value> parked) { return tracker_->save(parked); }

}  // namespace evpack
