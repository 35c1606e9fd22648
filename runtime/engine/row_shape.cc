#include "runtime/engine/row_shape.h"

#include <absl/strings/ascii.h>
#include <src/api/api-inl.h>
#include <src/execution/isolate-inl.h>
#include <src/heap/factory.h>
#include <src/objects/js-objects-inl.h>

#include <algorithm>

namespace evpack {

namespace i = v8::internal;

v8::Local<v8::Object> model_row(std::span<const std::string> names) {
  i::Isolate* isolate = i::Isolate::Current();
  i::Factory* factory = isolate->factory();
  i::DirectHandle<i::Map> map =
      factory->ObjectLiteralMapFromCache(isolate->native_context(), static_cast<int>(names.size()));
  if (map->is_dictionary_map()) return {};
  map = i::Map::TransitionToUpdatePrototype(isolate, map, factory->null_value());
  for (const std::string& name : names) {
    if (absl::ascii_isdigit(name[0]) || std::ranges::count(names, name) > 1) return {};
    // A field that has been ready for both an integer and null takes any value as it is.
    constexpr auto kMutable = i::PropertyConstness::kMutable;
    map = i::Map::TransitionToDataProperty(isolate, map, factory->InternalizeUtf8String(v8::base::VectorOf(name)),
                                           i::direct_handle(i::Smi::zero(), isolate), i::NONE, kMutable,
                                           i::StoreOrigin::kNamed);
    if (map->is_dictionary_map()) return {};
    map = i::Map::PrepareForDataProperty(isolate, map, map->LastAdded(), kMutable, factory->null_value());
  }
  if (map->HasOutOfObjectProperties()) return {};
  return v8::Utils::ToLocal(i::DirectHandle<i::JSObject>(factory->NewJSObjectFromMap(map)));
}

v8::Local<v8::Object> row_like(v8::Local<v8::Object> model, std::span<const v8::Local<v8::Value>> values) {
  i::Isolate* isolate = i::Isolate::Current();
  const auto map = i::direct_handle(v8::Utils::OpenDirectHandle(*model)->map(), isolate);
  const i::DirectHandle<i::JSObject> row = isolate->factory()->NewJSObjectFromMap(map);
  for (int index = 0; const v8::Local<v8::Value> value : values) {
    row->InObjectPropertyPutAtIndex(index++, *v8::Utils::OpenDirectHandle(*value));
  }
  return v8::Utils::ToLocal(row);
}

}  // namespace evpack
