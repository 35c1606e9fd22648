#include "runtime/engine/strings.h"

#include <src/api/api-inl.h>
#include <src/execution/isolate-inl.h>
#include <src/heap/factory.h>
#include <src/objects/string-inl.h>

namespace evpack {

namespace i = v8::internal;

namespace {

[[gnu::noinline]] StringUnits flattened_units(v8::Local<v8::String> string) {
  const v8::String::ValueView view(v8::Isolate::GetCurrent(), string);
  if (view.is_one_byte()) return {view.data8(), view.length(), true};
  return {view.data16(), view.length(), false};
}

template <class Sequential>
void* chars_of(i::Tagged<i::String> string) {
  return reinterpret_cast<void*>(i::Cast<Sequential>(string)->GetCharsAddress());
}

template <class Unit, class Sequential>
v8::Local<v8::String> expose(i::MaybeHandle<Sequential> made, Unit*& units) {
  const i::DirectHandle<Sequential> string = made.ToHandleChecked();
  units = static_cast<Unit*>(chars_of<Sequential>(*string));
  return v8::Utils::ToLocal(i::DirectHandle<i::String>(string));
}

}  // namespace

StringUnits units_of(v8::Local<v8::String> string) {
  const i::Tagged<i::String> object = *v8::Utils::OpenDirectHandle(*string);
  if (i::IsSeqOneByteString(object)) {
    return {chars_of<i::SeqOneByteString>(object), object->length(), true};
  }
  if (i::IsSeqTwoByteString(object)) {
    return {chars_of<i::SeqTwoByteString>(object), object->length(), false};
  }
  return flattened_units(string);
}

v8::Local<v8::String> blank_string(uint32_t count, char*& units) {
  return expose(i::Isolate::Current()->factory()->NewRawOneByteString(count), units);
}

v8::Local<v8::String> blank_string(uint32_t count, char16_t*& units) {
  return expose(i::Isolate::Current()->factory()->NewRawTwoByteString(count), units);
}

}  // namespace evpack
