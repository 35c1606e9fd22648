// Tells from a hidden class alone that a value is plain data, which spares inspect and deep equality most questions.
#include <src/api/api-inl.h>
#include <src/execution/isolate-inl.h>
#include <src/objects/descriptor-array-inl.h>
#include <src/objects/js-array-inl.h>
#include <src/objects/map-inl.h>

#include "runtime/binding/binding.h"

namespace evpack {
namespace {

namespace i = v8::internal;

// As Plain in stdlib/internal/util/kinds.js. kNo only means that it was not easy to tell.
enum Plain : uint8_t { kNo, kObject, kArray };

bool has_only_visible_data(i::Tagged<i::Map> map) {
  const i::Tagged<i::DescriptorArray> descriptors = map->instance_descriptors();
  for (const i::InternalIndex index : map->IterateOwnDescriptors()) {
    const i::PropertyDetails details = descriptors->GetDetails(index);
    if (details.kind() != i::PropertyKind::kData || details.IsDontEnum() || i::IsSymbol(descriptors->GetKey(index))) {
      return false;
    }
  }
  return true;
}

// An object with Object.prototype and only enumerable data under string keys, or an array with Array.prototype and
// only such elements.
uint32_t plainness(v8::Local<v8::Value> value) {
  const i::Tagged<i::Object> object = *v8::Utils::OpenDirectHandle(*value);
  if (!i::IsJSObject(object)) return kNo;
  const i::Tagged<i::Map> map = i::Cast<i::JSObject>(object)->map();
  if (map->is_dictionary_map() || !map->has_fast_elements()) return kNo;
  const i::Tagged<i::NativeContext> realm = i::Isolate::Current()->raw_native_context();
  if (map->instance_type() == i::JS_ARRAY_TYPE) {
    return map->prototype() == realm->initial_array_prototype() && map->NumberOfOwnDescriptors() == 1 ? kArray : kNo;
  }
  const bool is_ordinary =
      map->instance_type() == i::JS_OBJECT_TYPE && map->prototype() == realm->initial_object_prototype();
  return is_ordinary && has_only_visible_data(map) ? kObject : kNo;
}

EVPACK_BINDINGS(plain_values, pure<plainness>("plainness"));

}  // namespace
}  // namespace evpack
