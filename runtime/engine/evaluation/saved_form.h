// What V8's serialiser and deserialiser between them would make of a heap. An image is written without either.
#pragma once

#include <src/execution/isolate.h>
#include <src/objects/heap-object.h>

namespace evpack {

// Once, and whatever the stack holds.
void collect_garbage();

// Leaves only what the context and V8's roots keep alive, without feedback. Throws if C++ still holds an object.
void settle_heap(v8::internal::DirectHandle<v8::internal::NativeContext> context);

// The object that is saved in this one's place: as a rule itself, without what only this process has a use for.
// Throws if a snapshot cannot hold it.
v8::internal::Tagged<v8::internal::HeapObject> saved_form(v8::internal::Tagged<v8::internal::HeapObject> object);

}  // namespace evpack
