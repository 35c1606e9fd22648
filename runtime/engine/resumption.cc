#include "runtime/engine/resumption.h"

#include <src/api/api-inl.h>
#include <src/codegen/compilation-cache.h>
#include <src/execution/microtask-queue.h>
#include <src/objects/contexts-inl.h>
#include <src/objects/js-regexp-inl.h>
#include <src/objects/lookup-inl.h>
#include <src/objects/microtask-inl.h>

#include "runtime/binding/binding.h"

namespace evpack {
namespace {

namespace i = v8::internal;

i::DirectHandle<i::FixedArray> take_list(int slot) {
  if (std::cmp_greater_equal(slot, context()->GetNumberOfEmbedderDataFields()))
    return i::Isolate::Current()->factory()->empty_fixed_array();
  const auto saved = v8::Utils::OpenDirectHandle(*context()->GetEmbedderDataV2(slot));
  context()->SetEmbedderDataV2(slot, v8::Undefined(isolate()));
  return i::IsFixedArray(*saved) ? i::Cast<i::FixedArray>(saved)
                                 : i::Isolate::Current()->factory()->empty_fixed_array();
}

void resume() {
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
void fill_places() {
  i::Isolate* engine = i::Isolate::Current();
  const auto places = take_list(kUnknownPlacesSlot);
  for (uint32_t index = 0; index < places->ulength().value(); index += 3) {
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
  }
}

EVPACK_BINDINGS(resumption, pure<resume>("resume"), pure<fill_places>("fillPlaces"));

}  // namespace

void restore_caches() {
  i::Isolate* engine = i::Isolate::Current();
  const i::HandleScope handles(engine);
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
