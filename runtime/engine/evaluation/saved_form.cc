#include "runtime/engine/evaluation/saved_form.h"

#include <src/codegen/compilation-cache.h>
#include <src/handles/global-handles.h>
#include <src/numbers/math-random.h>
#include <src/objects/allocation-site-inl.h>
#include <src/objects/cpp-heap-object-wrapper-inl.h>
#include <src/objects/js-function-inl.h>
#include <src/snapshot/snapshot.h>

#include <stdexcept>

#include "runtime/engine/evaluation/heap_access.h"
#include "runtime/engine/image_roots.h"

namespace evpack {
namespace {

using namespace proof;

bool points_outside_heap(i::Tagged<i::JSObject> object) {
  for (int field = 0; field < object->GetEmbedderFieldCount(); field++) {
    const i::Tagged<i::Object> value = i::EmbedderDataSlot(object, field).load_tagged();
    if (i::IsSmi(value) && value != i::Smi::zero()) return true;
  }
  return i::IsJSApiWrapperObject(object) &&
         i::CppHeapObjectWrapper(object).GetCppHeapWrappable(engine(), v8::kAnyCppHeapPointer) != nullptr;
}

void reset_closure(i::Tagged<i::JSFunction> closure) {
  if (closure->shared()->HasBytecodeArray()) closure->SetInterruptBudget(engine(), i::BudgetModification::kReset);
  closure->ResetIfCodeFlushed(engine());
  if (!closure->is_compiled(engine())) return;
  const i::Tagged<i::Code> code = closure->shared()->GetCode(engine());
  if (!code.SafeEquals(closure->code(engine()))) closure->UpdateCode(engine(), code);
}

void reset(i::Tagged<i::JSObject> object) {
  if (points_outside_heap(object)) throw std::runtime_error("the heap holds an object of the runtime's");
  if (i::IsJSFunction(object)) reset_closure(i::Cast<i::JSFunction>(object));
  if (i::IsJSDate(object)) i::Cast<i::JSDate>(object)->UpdateFieldsAfterDeserialization(engine());
}

void reset(i::Tagged<i::Script> script) {
  const i::ReadOnlyRoots roots(engine());
  if (script->IsUserJavaScript()) script->set_context_data(roots.uninitialized_symbol());
  script->set_line_ends(i::Smi::zero());
  script->set_compiled_lazy_function_positions(roots.undefined_value());
}

void reset(i::Tagged<i::SharedFunctionInfo> function) {
  if (!function->IsSubjectToDebugging() && function->HasUncompiledData(engine()))
    function->uncompiled_data(engine())->set_inferred_name(i::ReadOnlyRoots(engine()).empty_string());
}

void reset(i::Tagged<i::NativeContext> context) {
  context->set_next_context_link(i::ReadOnlyRoots(engine()).undefined_value());
  context->set_microtask_queue(engine(), nullptr);
  context->ResetErrorsThrown();
  i::MathRandom::ResetContext(context);
}

void reset(i::Tagged<i::AllocationSiteWithWeakNext> site) {
  site->set_weak_next(i::ReadOnlyRoots(engine()).undefined_value());
}

void reset(i::Tagged<i::FeedbackVector> feedback) { feedback->ClearSlots(engine()); }

template <class... Kinds>
void reset_if_any_of(i::Tagged<i::HeapObject> object) {
  std::ignore = ((i::Is<Kinds>(object) && (reset(i::UncheckedCast<Kinds>(object)), true)) || ...);
}

}  // namespace

void collect_garbage() {
  i::Heap* heap = engine()->heap();
  const i::EmbedderStackStateScope no_stack(heap, i::EmbedderStackStateOrigin::kExplicitInvocation,
                                            v8::StackState::kNoHeapPointers);
  heap->CollectAllGarbage(i::GCFlag::kReduceMemoryFootprint, i::GarbageCollectionReason::kSnapshotCreator);
}

void settle_heap(i::DirectHandle<i::NativeContext> context) {
  i::Isolate* isolate = engine();
  i::Heap* heap = isolate->heap();
  isolate->compilation_cache()->Clear();
  isolate->SetFeedbackVectorsForProfilingTools(i::ReadOnlyRoots(isolate).undefined_value());
  heap->SetDetachedContexts(i::ReadOnlyRoots(isolate).empty_weak_array_list());
  collect_garbage();
  const i::HandleScope handles(isolate);
  heap->CompactWeakArrayLists();
  i::Snapshot::ClearReconstructableDataForSerialization(isolate, false);

  SlotVisitor refuse([&](i::FullObjectSlot slot) {
    if (*slot != *context) throw std::runtime_error("the runtime still holds an object of the heap");
  });
  isolate->global_handles()->IterateAllRoots(&refuse);
  isolate->eternal_handles()->IterateAllRoots(&refuse);
}

i::Tagged<i::HeapObject> saved_form(i::Tagged<i::HeapObject> object) {
  if (i::IsThinString(object)) return i::Cast<i::ThinString>(object)->actual();
  if (i::IsString(object)) return object;
  if (object->NeedsRehashing() && !object->CanBeRehashed())
    throw std::runtime_error("the heap holds a table that depends on the hash seed");
  reset_if_any_of<i::JSObject, i::SharedFunctionInfo, i::Script, i::NativeContext, i::AllocationSiteWithWeakNext,
                  i::FeedbackVector>(object);
  return object;
}

}  // namespace evpack
