#include "packer/snapshot/heap_surgery.h"

#include <src/api/api-inl.h>
#include <src/codegen/compiler.h>
#include <src/execution/microtask-queue.h>
#include <src/heap/heap-inl.h>
#include <src/objects/js-array-buffer-inl.h>
#include <src/objects/js-function-inl.h>
#include <src/objects/js-generator-inl.h>
#include <src/objects/keys.h>
#include <src/objects/microtask-inl.h>
#include <src/objects/ordered-hash-table-inl.h>

#include <vector>

#include "runtime/core/env.h"
#include "runtime/engine/resumption.h"

namespace evpack {
namespace {

namespace i = v8::internal;

// After the script itself and its wrapper.
constexpr int kFirstInnerFunction = 2;

i::Isolate* engine() { return i::Isolate::Current(); }

template <class T>
i::DirectHandle<T> open(const auto& global) {
  return i::Cast<T>(v8::Utils::OpenDirectHandle(*global.Get(isolate())));
}

v8::Local<v8::Value> to_local(i::Tagged<i::Object> object) {
  return v8::Utils::ToLocal(i::direct_handle(object, engine()));
}

std::vector<i::Handle<i::Script>> scripts() {
  std::vector<i::Handle<i::Script>> all;
  i::Script::Iterator iterator(engine());
  for (auto script = iterator.Next(); !script.is_null(); script = iterator.Next())
    all.push_back(i::handle(script, engine()));
  return all;
}

std::vector<i::Handle<i::SharedFunctionInfo>> functions_of(i::Tagged<i::Script> script) {
  std::vector<i::Handle<i::SharedFunctionInfo>> all;
  i::SharedFunctionInfo::ScriptIterator iterator(engine(), script);
  for (auto function = iterator.Next(); !function.is_null(); function = iterator.Next()) {
    all.push_back(i::handle(function, engine()));
  }
  return all;
}

// Code from `new Function` has no name, but keeps its id across a fork.
std::string name_of(i::Tagged<i::Script> script) {
  return i::IsString(script->name()) ? i::Cast<i::String>(script->name())->ToStdString() : std::to_string(script->id());
}

int number_of(i::Tagged<i::SharedFunctionInfo> function) { return function->function_literal_id(v8::kRelaxedLoad); }

// Its next call then looks the bytecode up again, and gathers new feedback.
void forget_code(i::Tagged<i::JSFunction> closure) {
  if (closure->CanDiscardCompiled(engine())) closure->UpdateCode(engine(), *BUILTIN_CODE(engine(), CompileLazy));
  if (!i::IsUndefined(closure->raw_feedback_cell()->value())) {
    closure->raw_feedback_cell()->set_value(i::ReadOnlyRoots(engine()).undefined_value());
  }
}

}  // namespace

GeneratorCheckpoint::GeneratorCheckpoint(v8::Local<v8::Value> generator) : generator_(isolate(), generator) {
  const auto state = open<i::JSGeneratorObject>(generator_);
  registers_.Reset(
      isolate(),
      to_local(*engine()->factory()->CopyFixedArray(i::handle(state->parameters_and_registers(), engine()))));
  scope_.Reset(isolate(), to_local(state->context()));
  continuation_ = state->continuation();
}

v8::Local<v8::Value> GeneratorCheckpoint::rewind() const {
  const auto state = open<i::JSGeneratorObject>(generator_);
  state->set_parameters_and_registers(*open<i::FixedArray>(registers_));
  state->set_context(*open<i::Context>(scope_));
  state->set_continuation(continuation_);
  return generator_.Get(isolate());
}

bool save_for_resumption(std::span<const WaitingVariable> waiting) {
  i::MicrotaskQueue* queue = engine()->default_microtask_queue();
  const auto tasks = engine()->factory()->NewFixedArray(static_cast<int>(queue->size()));
  for (int index = 0; index < queue->size(); index++) {
    if (i::IsCallbackTask(queue->get(index))) return false;
    tasks->set(index, queue->get(index));
  }
  *reinterpret_cast<intptr_t*>(reinterpret_cast<char*>(queue) + i::MicrotaskQueue::kSizeOffset) = 0;
  context()->SetEmbedderDataV2(kSavedMicrotasksSlot, to_local(*tasks));

  if (const auto kept = engine()->heap()->weak_refs_keep_during_job(); i::IsOrderedHashSet(kept)) {
    const auto targets = i::OrderedHashSet::ConvertToKeysArray(
        engine(), i::handle(i::Cast<i::OrderedHashSet>(kept), engine()), i::GetKeysConversion::kKeepNumbers);
    context()->SetEmbedderDataV2(kKeptObjectsSlot, to_local(*targets));
    isolate()->ClearKeptObjects();
  }

  const auto variables = engine()->factory()->NewFixedArray(static_cast<int>(3 * waiting.size()));
  for (int index = 0; const WaitingVariable& variable : waiting) {
    variables->set(index++, *open<i::Context>(variable.scope));
    variables->set(index++, i::Smi::FromInt(variable.index));
    variables->set(index++, i::Smi::FromEnum(variable.read));
  }
  context()->SetEmbedderDataV2(kWaitingVariablesSlot, to_local(*variables));
  return true;
}

void discard_bytecode() {
  const i::HandleScope handles(engine());
  std::set<std::pair<int, int>> suspended;
  {
    i::HeapObjectIterator objects(engine()->heap());
    for (auto object = objects.Next(); !object.is_null(); object = objects.Next()) {
      if (i::IsJSFunction(object)) forget_code(i::Cast<i::JSFunction>(object));
      if (!i::IsJSGeneratorObject(object) || !i::Cast<i::JSGeneratorObject>(object)->is_suspended()) continue;
      const auto function = i::Cast<i::JSGeneratorObject>(object)->function()->shared();
      suspended.emplace(i::Cast<i::Script>(function->script())->id(), number_of(function));
    }
  }
  for (const auto script : scripts()) {
    for (const auto function : functions_of(*script)) {
      if (function->CanDiscardCompiled() && !suspended.contains({script->id(), number_of(*function)})) {
        i::SharedFunctionInfo::DiscardCompiled(engine(), function);
      }
    }
  }
}

FunctionSet compiled_functions() {
  const i::HandleScope handles(engine());
  FunctionSet compiled;
  for (const auto script : scripts()) {
    std::set<int>& numbers = compiled[name_of(*script)];
    for (const auto function : functions_of(*script)) {
      // A script's own body runs once, so it is compiled along with the script or has already run.
      if (function->is_compiled() && !function->is_toplevel() && !function->is_wrapped())
        numbers.insert(number_of(*function));
    }
  }
  return compiled;
}

void compile_functions(const FunctionSet& functions) {
  const i::HandleScope handles(engine());
  for (const auto script : scripts()) {
    const auto wanted = functions.find(name_of(*script));
    if (wanted == functions.end()) continue;
    // Inner functions exist only once the outer one is compiled.
    for (bool has_progressed = true; std::exchange(has_progressed, false);) {
      for (const int number : wanted->second) {
        i::Tagged<i::HeapObject> info;
        if (static_cast<uint32_t>(number) >= script->infos()->ulength().value() ||
            !script->infos()->get(number).GetHeapObjectIfWeak(&info) || !i::IsSharedFunctionInfo(info)) {
          continue;
        }
        const auto function = i::handle(i::Cast<i::SharedFunctionInfo>(info), engine());
        i::IsCompiledScope compiled;
        if (!function->is_compiled() &&
            i::Compiler::Compile(engine(), function, i::Compiler::CLEAR_EXCEPTION, &compiled)) {
          has_progressed = true;
        }
      }
    }
  }
}

void compile_everything() {
  const i::HandleScope handles(engine());
  FunctionSet all;
  for (const auto& script : scripts()) {
    const int count = static_cast<int>(script->infos()->ulength().value());
    all[name_of(*script)].insert_range(std::views::iota(std::min(kFirstInnerFunction, count), count));
  }
  compile_functions(all);
}

void discard_parser_data() {
  const i::HandleScope handles(engine());
  for (const auto script : scripts()) {
    script->set_line_ends(i::Smi::zero());
    for (const auto function : functions_of(*script)) {
      if (function->HasUncompiledDataWithPreparseData(engine())) function->ClearPreparseData(engine());
    }
  }
}

void forget_addresses() {
  i::HeapObjectIterator objects(engine()->heap());
  for (auto object = objects.Next(); !object.is_null(); object = objects.Next()) {
    if (i::IsJSDataView(object)) i::Cast<i::JSDataView>(object)->set_data_pointer(engine(), nullptr);
  }
}

}  // namespace evpack
