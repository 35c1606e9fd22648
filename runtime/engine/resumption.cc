#include "runtime/engine/resumption.h"

#include <src/api/api-inl.h>
#include <src/codegen/compilation-cache.h>
#include <src/execution/microtask-queue.h>
#include <src/objects/contexts-inl.h>
#include <src/objects/js-regexp-inl.h>
#include <src/objects/microtask-inl.h>

#include "runtime/binding/binding.h"

namespace evpack {
namespace {

namespace i = v8::internal;

i::DirectHandle<i::FixedArray> take_list(int slot) {
  const auto saved = v8::Utils::OpenDirectHandle(*context()->GetEmbedderDataV2(slot));
  context()->SetEmbedderDataV2(slot, v8::Undefined(isolate()));
  return i::IsFixedArray(*saved) ? i::Cast<i::FixedArray>(saved)
                                 : i::Isolate::Current()->factory()->empty_fixed_array();
}

void resume(v8::Local<v8::Function> redo) {
  i::Isolate* engine = i::Isolate::Current();
  const auto tasks = take_list(kSavedMicrotasksSlot);
  for (uint32_t index = 0; index < tasks->ulength().value(); index++) {
    engine->default_microtask_queue()->EnqueueMicrotask(i::Cast<i::Microtask>(tasks->get(index)));
  }
  const auto kept = take_list(kKeptObjectsSlot);
  for (uint32_t index = 0; index < kept->ulength().value(); index++) {
    engine->heap()->KeepDuringJob(i::direct_handle(i::Cast<i::HeapObject>(kept->get(index)), engine));
  }
  const auto variables = take_list(kWaitingVariablesSlot);
  for (uint32_t index = 0; index < variables->ulength().value(); index += 3) {
    const auto result = v8::Utils::OpenDirectHandle(*call_js(redo, i::Smi::ToInt(variables->get(index + 2))));
    i::Context::Set(i::direct_handle(i::Cast<i::Context>(variables->get(index)), engine),
                    i::Smi::ToInt(variables->get(index + 1)), result, engine);
  }
}

EVPACK_BINDINGS(resumption, pure<resume>("resume"));

}  // namespace

void cache_warm_patterns() {
  i::Isolate* engine = i::Isolate::Current();
  const i::HandleScope handles(engine);
  const auto patterns = take_list(kWarmPatternsSlot);
  for (uint32_t index = 0; index < patterns->ulength().value(); index++) {
    const auto pattern = i::direct_handle(i::Cast<i::RegExpDataWrapper>(patterns->get(index))->data(engine), engine);
    engine->compilation_cache()->PutRegExp(i::direct_handle(pattern->original_source(), engine), pattern->flags(),
                                           pattern);
  }
}

}  // namespace evpack
