#include "runtime/engine/arrays.h"

#include <src/api/api-inl.h>
#include <src/execution/isolate-inl.h>
#include <src/objects/js-array-inl.h>

namespace evpack {

namespace i = v8::internal;

v8::Local<v8::Value> plain_element(v8::Local<v8::Array> array, uint32_t index) {
  const i::Tagged<i::JSArray> object = *v8::Utils::OpenDirectHandle(*array);
  if (!object->HasSmiOrObjectElements() || index >= i::Smi::ToUInt(object->length())) return {};
  const i::Tagged<i::Object> element = i::Cast<i::FixedArray>(object->elements())->get(index);
  if (i::IsTheHole(element)) return {};
  return v8::Utils::ToLocal(i::direct_handle(element, i::Isolate::Current()));
}

}  // namespace evpack
