#include "runtime/engine/bindings/resumption.h"

#include <src/api/api-inl.h>
#include <src/codegen/compilation-cache.h>
#include <src/execution/microtask-queue.h>
#include <src/objects/contexts-inl.h>
#include <src/objects/js-generator-inl.h>
#include <src/objects/js-regexp-inl.h>
#include <src/objects/lookup-inl.h>
#include <src/objects/microtask-inl.h>

#include <deque>

#include "runtime/binding/binding.h"
#include "runtime/engine/breakpoints.h"

namespace evpack {
namespace {

namespace i = v8::internal;

i::DirectHandle<i::FixedArray> list_in(int slot) {
  if (std::cmp_greater_equal(slot, context()->GetNumberOfEmbedderDataFields()))
    return i::Isolate::Current()->factory()->empty_fixed_array();
  const auto saved = v8::Utils::OpenDirectHandle(*context()->GetEmbedderDataV2(slot));
  return i::IsFixedArray(*saved) ? i::Cast<i::FixedArray>(saved)
                                 : i::Isolate::Current()->factory()->empty_fixed_array();
}

i::DirectHandle<i::FixedArray> take_list(int slot) {
  const auto list = list_in(slot);
  if (list->ulength().value() > 0) context()->SetEmbedderDataV2(slot, v8::Undefined(isolate()));
  return list;
}

// The parked frames, in the order in which they will be entered, each with the opcode that a breakpoint has replaced.
struct Parked {
  v8::Global<v8::Value> generator;
  int offset;
  uint8_t first_opcode;
};
using ParkedFrames = std::deque<Parked>;

// At the first instruction of a generator that the build stopped in the middle of its code.
i::ObjectPair unpark(breakpoints::Frame frame, i::Tagged<i::Object> /*accumulator*/) {
  using i::interpreter::Register;
  i::Isolate* engine = i::Isolate::Current();
  const i::HandleScope handles(engine);
  ParkedFrames& waiting = Env::current().state<ParkedFrames>();
  const Parked parked = std::move(waiting.front());
  waiting.pop_front();
  if (waiting.empty()) breakpoints::set_handler(nullptr);

  const auto generator = i::Cast<i::JSGeneratorObject>(*v8::Utils::OpenDirectHandle(*parked.generator.Get(isolate())));
  const auto code = frame.function()->shared()->GetBytecodeArray(engine);
  const auto values = generator->parameters_and_registers();
  code->set(0, parked.first_opcode);
  generator->set_continuation(i::JSGeneratorObject::kGeneratorExecuting);
  frame.slot(Register::current_context()).store(generator->context());
  int next = code->parameter_count_without_receiver();
  for (int index = 0; index < code->register_count(); index++) frame.slot(Register(index)).store(values->get(next++));
  return breakpoints::jump(frame, parked.offset, values->get(next));
}

void set_breakpoints(i::DirectHandle<i::FixedArray> parked) {
  i::Isolate* engine = i::Isolate::Current();
  for (uint32_t index = 0; index < parked->ulength().value(); index += 2) {
    const auto generator = i::direct_handle(i::Cast<i::JSGeneratorObject>(parked->get(index)), engine);
    const auto code = generator->function()->shared()->GetBytecodeArray(engine);
    Env::current().state<ParkedFrames>().push_back({{isolate(), v8::Utils::ToLocal(i::Cast<i::Object>(generator))},
                                                    i::Smi::ToInt(parked->get(index + 1)),
                                                    code->get(0)});
    code->set(0, static_cast<uint8_t>(i::interpreter::Bytecode::kDebugBreak1));
    // A function that was hot in the build would go to the baseline compiler as it is entered, breakpoint and all.
    generator->function()->shared()->set_cached_tiering_decision(i::CachedTieringDecision::kPending);
  }
  if (parked->ulength().value() > 0) breakpoints::set_handler(unpark);
}

void resume() {
  set_breakpoints(take_list(kParkedFramesSlot));
  i::Isolate* engine = i::Isolate::Current();
  const auto tasks = take_list(kSavedMicrotasksSlot);
  for (uint32_t index = 0; index < tasks->ulength().value(); index++) {
    engine->default_microtask_queue()->EnqueueMicrotask(i::Cast<i::Microtask>(tasks->get(index)));
  }
  const auto kept = take_list(kKeptObjectsSlot);
  for (uint32_t index = 0; index < kept->ulength().value(); index++) {
    engine->heap()->KeepDuringJob(i::direct_handle(i::Cast<i::HeapObject>(kept->get(index)), engine));
  }
}

// Puts the value of each unknown (internal/snapshot/redo) where the app's code left the unknown.
void fill_places(int subtree) {
  i::Isolate* engine = i::Isolate::Current();
  const auto places = list_in(kUnknownPlacesSlot);
  for (uint32_t index = 0; index < places->ulength().value(); index += kFieldsOfUnknownPlace) {
    if (places->get(index + 3) != i::Smi::FromInt(subtree)) continue;
    const auto item = [&](uint32_t field) { return i::direct_handle(places->get(index + field), engine); };
    const auto value =
        i::JSReceiver::GetDataProperty(engine, i::Cast<i::JSReceiver>(item(2)), engine->factory()->value_string());
    if (i::IsContext(*item(0))) {
      i::Context::Set(i::Cast<i::Context>(item(0)), i::Smi::ToInt(*item(1)), value, engine);
    } else if (i::IsFixedArray(*item(0))) {
      i::Cast<i::FixedArray>(item(0))->set(i::Smi::ToInt(*item(1)), *value);
    } else {
      i::LookupIterator property(engine, i::Cast<i::JSObject>(item(0)), i::Cast<i::Name>(item(1)),
                                 i::LookupIterator::OWN);
      i::JSObject::DefineOwnPropertyIgnoreAttributes(&property, value, property.property_attributes()).Check();
    }
    // The list stays for the other subtrees, and must not keep this place alive.
    for (uint32_t field = 0; field < kFieldsOfUnknownPlace; field++) places->set(index + field, i::Smi::FromInt(-1));
  }
}

// So that a stack trace is the same wherever its module was evaluated.
void hide_frames_of_script(v8::Local<v8::Function> function) {
  const auto script = i::Cast<i::JSFunction>(*v8::Utils::OpenDirectHandle(*function))->shared()->script();
  i::Cast<i::Script>(script)->set_type(i::Script::Type::kExtension);
}

// A generator's next() that no stack trace shows, and that no program can have patched.
v8::Local<v8::Value> hidden_next() {
  i::Isolate* engine = i::Isolate::Current();
  return v8::Utils::ToLocal(
      i::direct_handle(i::Cast<i::Object>(engine->native_context()->generator_next_internal()), engine));
}

EVPACK_BINDINGS(resumption, pure<resume>("resume"), pure<fill_places>("fillPlaces"),
                pure<hide_frames_of_script>("hideFramesOfScript"), pure<hidden_next>("hiddenNext"));

}  // namespace

void restore_caches() {
  i::Isolate* engine = i::Isolate::Current();
  const i::HandleScope handles(engine);
  take_list(kFinalizationTargetsSlot);
  const auto tables = take_list(kLineTablesSlot);
  for (uint32_t index = 0; index < tables->ulength().value(); index += 2)
    i::Cast<i::Script>(tables->get(index))->set_line_ends(i::Cast<i::FixedArray>(tables->get(index + 1)));
  const auto patterns = take_list(kWarmPatternsSlot);
  for (uint32_t index = 0; index < patterns->ulength().value(); index++) {
    const auto pattern = i::direct_handle(i::Cast<i::RegExpDataWrapper>(patterns->get(index))->data(engine), engine);
    engine->compilation_cache()->PutRegExp(i::direct_handle(pattern->original_source(), engine), pattern->flags(),
                                           pattern);
  }
}

}  // namespace evpack
