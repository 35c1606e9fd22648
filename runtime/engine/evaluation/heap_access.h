// Between V8's public handles and its internal ones.
#pragma once

#include <src/api/api-inl.h>
#include <src/execution/isolate.h>
#include <src/execution/microtask-queue.h>
#include <src/heap/heap-inl.h>

#include <span>
#include <vector>

#include "runtime/binding/env.h"
#include "runtime/engine/facts.h"

namespace evpack::proof {

namespace i = v8::internal;

inline i::Isolate* engine() { return i::Isolate::Current(); }

template <class T>
i::DirectHandle<T> open(const auto& global) {
  return i::TrustedCast<T>(v8::Utils::OpenDirectHandle(*global.Get(isolate())));
}

inline v8::Local<v8::Value> to_local(i::Tagged<i::Object> object) {
  return v8::Utils::ToLocal(i::direct_handle(object, engine()));
}

inline v8::Global<v8::Data> keep(i::Tagged<i::Object> object) { return {isolate(), to_local(object)}; }

// The objects of any of these types, garbage too.
template <class First, class... Others>
auto all_in_heap() {
  using T = std::conditional_t<sizeof...(Others) == 0, First, i::HeapObject>;
  std::vector<i::Handle<T>> found;
  i::HeapObjectIterator objects(engine()->heap());
  for (auto object = objects.Next(); !object.is_null(); object = objects.Next()) {
    if (i::Is<First>(object) || (i::Is<Others>(object) || ...))
      found.push_back(i::handle(i::TrustedCast<T>(object), engine()));
  }
  return found;
}

inline void drop_microtasks() {
  auto* queue = reinterpret_cast<char*>(engine()->default_microtask_queue());
  *reinterpret_cast<intptr_t*>(queue + i::MicrotaskQueue::kSizeOffset) = 0;
}

// For a slot of runtime/engine/bindings/resumption.h.
inline void save_list(int slot, std::span<const i::Handle<i::Object>> items) {
  context()->SetEmbedderDataV2(slot, to_local(*facts::list_of(items)));
}

}  // namespace evpack::proof
