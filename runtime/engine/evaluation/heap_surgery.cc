#include "runtime/engine/evaluation/heap_surgery.h"

#include <src/api/api-inl.h>
#include <src/codegen/compiler.h>
#include <src/execution/messages.h>
#include <src/execution/microtask-queue.h>
#include <src/heap/heap-inl.h>
#include <src/objects/call-site-info-inl.h>
#include <src/objects/debug-objects-inl.h>
#include <src/objects/js-array-buffer-inl.h>
#include <src/objects/js-function-inl.h>
#include <src/objects/js-generator-inl.h>
#include <src/objects/js-weak-refs-inl.h>
#include <src/objects/keys.h>
#include <src/objects/microtask-inl.h>
#include <src/objects/ordered-hash-table-inl.h>

#include <vector>

#include "runtime/binding/env.h"
#include "runtime/engine/bindings/resumption.h"
#include "runtime/engine/evaluation/heap_access.h"
#include "runtime/engine/scripts.h"

namespace evpack {
namespace {

using namespace proof;

// After the script itself and its wrapper.
constexpr int kFirstInnerFunction = 2;

// Its next call then looks the bytecode up again, and gathers new feedback.
void forget_code(i::Tagged<i::JSFunction> closure) {
  if (closure->CanDiscardCompiled(engine())) closure->UpdateCode(engine(), *BUILTIN_CODE(engine(), CompileLazy));
  if (!i::IsUndefined(closure->raw_feedback_cell()->value())) {
    closure->raw_feedback_cell()->set_value(i::ReadOnlyRoots(engine()).undefined_value());
  }
}

// Afterwards it needs no bytecode. V8 would write a damaged snapshot of one that does.
void settle_position(i::DirectHandle<i::CallSiteInfo> site) {
  if (!site->IsPromiseAll() && !site->IsPromiseAllSettled() && !site->IsPromiseAny())
    i::CallSiteInfo::GetSourcePosition(site);
  site->set_code_object(i::ReadOnlyRoots(engine()).undefined_value(), i::SKIP_WRITE_BARRIER);
}

// For the frames of an error whose stack has not been read.
void settle_positions(i::DirectHandle<i::FixedArray> frames) {
  using Fields = i::CallSiteInfo::Fields;
  for (uint32_t start = 0; start < frames->ulength().value(); start += Fields::kCount) {
    if (i::IsUndefined(frames->get(start + Fields::kCode))) continue;
    const auto site = i::CallSiteInfo::ConstructFromRawData(engine(), frames, static_cast<int>(start / Fields::kCount));
    settle_position(site);
    frames->set(start + Fields::kCode, i::ReadOnlyRoots(engine()).undefined_value());
    frames->set(start + Fields::kOffset, i::Smi::FromInt(site->code_offset_or_source_position()));
    frames->set(start + Fields::kFlags, i::Smi::FromInt(site->flags()));
  }
}

// An error, or any object given to Error.captureStackTrace(), keeps its frames until its stack is read.
void settle_unread_stack(i::Handle<i::JSObject> object) {
  if (!i::ErrorUtils::HasErrorStackSymbolOwnProperty(engine(), object)) return;
  const auto stack = *i::ErrorUtils::GetErrorStackProperty(engine(), object).error_stack;
  if (i::IsFixedArray(stack))
    settle_positions(i::handle(i::Cast<i::FixedArray>(stack), engine()));
  else if (i::Tagged<i::ErrorStackData> data; i::TryCast(stack, &data) && data->HasRawDataForCallSiteInfos())
    settle_positions(i::handle(data->raw_data_for_call_site_infos(), engine()));
}

// Each is a script's id and a function's number.
using FunctionIds = std::set<std::pair<int, int>>;

// Returns the functions that are suspended.
FunctionIds forget_ended_calls() {
  const i::HandleScope handles(engine());
  FunctionIds suspended;
  for (const auto object : all_in_heap<i::JSObject, i::CallSiteInfo>()) {
    if (i::IsCallSiteInfo(*object)) {
      settle_position(i::Cast<i::CallSiteInfo>(object));
      continue;
    }
    if (i::IsJSFunction(*object)) forget_code(i::Cast<i::JSFunction>(*object));
    if (i::Tagged<i::JSGeneratorObject> generator; i::TryCast(*object, &generator) && generator->is_suspended()) {
      const auto function = generator->function()->shared();
      suspended.emplace(i::Cast<i::Script>(function->script())->id(), number_of(function));
    }
    settle_unread_stack(i::Cast<i::JSObject>(object));
  }
  return suspended;
}

}  // namespace

bool save_for_resumption() {
  i::MicrotaskQueue* queue = engine()->default_microtask_queue();
  std::vector<i::Handle<i::Object>> tasks;
  for (int index = 0; index < queue->size(); index++) {
    if (i::IsCallbackTask(queue->get(index))) return false;
    tasks.push_back(i::handle(queue->get(index), engine()));
  }
  drop_microtasks();
  save_list(kSavedMicrotasksSlot, tasks);

  if (const auto kept = engine()->heap()->weak_refs_keep_during_job(); i::IsOrderedHashSet(kept)) {
    const auto targets = i::OrderedHashSet::ConvertToKeysArray(
        engine(), i::handle(i::Cast<i::OrderedHashSet>(kept), engine()), i::GetKeysConversion::kKeepNumbers);
    context()->SetEmbedderDataV2(kKeptObjectsSlot, to_local(*targets));
    isolate()->ClearKeptObjects();
  }
  return true;
}

void forget_past_calls() { forget_ended_calls(); }

void discard_bytecode() {
  const FunctionIds suspended = forget_ended_calls();
  const i::HandleScope handles(engine());
  for (const auto script : scripts()) {
    if (script->origin_options().IsOpaque()) continue;  // It has no source to compile again.
    for (const auto function : functions_of(*script)) {
      if (function->CanDiscardCompiled() && !suspended.contains({script->id(), number_of(*function)})) {
        i::SharedFunctionInfo::DiscardCompiled(engine(), function);
      }
    }
  }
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

FunctionSet all_functions() {
  const i::HandleScope handles(engine());
  FunctionSet all;
  for (const auto& script : scripts()) {
    const int count = static_cast<int>(script->infos()->ulength().value());
    all[name_of(*script)].insert_range(std::views::iota(std::min(kFirstInnerFunction, count), count));
  }
  return all;
}

FunctionSet located_functions() {
  const i::HandleScope handles(engine());
  FunctionSet located;
  for (const auto script : scripts()) {
    if (!script->has_line_ends()) continue;
    std::set<int>& numbers = located[name_of(*script)];
    for (const auto function : functions_of(*script)) {
      if (function->HasBytecodeArray() && function->GetBytecodeArray(engine())->HasSourcePositionTable())
        numbers.insert(number_of(*function));
    }
  }
  return located;
}

void prepare_positions(const FunctionSet& functions) {
  const i::HandleScope handles(engine());
  std::vector<i::Handle<i::Script>> located = scripts();
  std::erase_if(located, [&](const auto& script) { return !functions.contains(name_of(*script)); });
  // V8 saves no script's table of lines, so they go in a list.
  std::vector<i::Handle<i::Object>> tables;
  for (const auto script : located) {
    const std::set<int>& numbers = functions.at(name_of(*script));
    for (const auto function : functions_of(*script)) {
      if (numbers.contains(number_of(*function)))
        i::SharedFunctionInfo::EnsureSourcePositionsAvailable(engine(), function);
    }
    i::Script::InitLineEnds(engine(), script);
    tables.insert(tables.end(), {script, i::handle(script->line_ends(), engine())});
  }
  save_list(kLineTablesSlot, tables);
}

void discard_line_tables() {
  const i::HandleScope handles(engine());
  for (const auto script : scripts()) script->set_line_ends(i::Smi::zero());
}

void discard_parser_hints() {
  const i::HandleScope handles(engine());
  for (const auto script : scripts()) {
    for (const auto function : functions_of(*script)) {
      if (function->HasUncompiledDataWithPreparseData(engine())) function->ClearPreparseData(engine());
    }
  }
}

void make_savable() {
  const i::HandleScope handles(engine());
  // No FinalizationRegistry may have a callback due. Those that are will be called along with the next.
  for (i::DirectHandle<i::JSFinalizationRegistry> due;
       engine()->heap()->DequeueDirtyJSFinalizationRegistry().ToHandle(&due);)
    due->set_scheduled_for_cleanup(false);
  std::vector<i::Handle<i::Object>> targets;
  for (const auto object : all_in_heap<i::WeakCell, i::JSDataView>()) {
    if (i::IsJSDataView(*object)) {
      // An address differs from build to build. The launch sets it anew.
      i::Cast<i::JSDataView>(object)->set_data_pointer(engine(), nullptr);
    } else if (const auto target = i::Cast<i::WeakCell>(object)->target(); !i::IsUndefined(target)) {
      targets.push_back(i::handle(target, engine()));
    }
  }
  if (!targets.empty()) save_list(kFinalizationTargetsSlot, targets);
}

void set_external_references(const intptr_t* references) { engine()->set_api_external_references(references); }

size_t bytes_allocated() {
  return engine()->heap()->NewSpaceAllocationCounter() + engine()->heap()->OldGenerationAllocationCounter();
}

}  // namespace evpack
