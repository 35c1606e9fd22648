#include "runtime/binding/native.h"

#include "runtime/binding/convert.h"
#include "runtime/binding/native_objects.h"

namespace evpack {
namespace {

// A wrapper's first field points here, which tells it from any other object with internal fields.
alignas(8) char wrapper_mark;
enum Field { kMarkField, kNativeField, kFieldCount };
constexpr auto kTag = v8::kEmbedderDataTypeTagDefault;

struct WrapperModel {
  WrapperModel() {
    const auto shape = v8::ObjectTemplate::New(isolate());
    shape->SetInternalFieldCount(kFieldCount);
    const auto wrapper = check(shape->NewInstance(context()));
    wrapper->SetAlignedPointerInInternalField(kMarkField, &wrapper_mark, kTag);
    model.Reset(isolate(), wrapper);
  }
  v8::Global<v8::Object> model;
};

}  // namespace

NativeObject::~NativeObject() {
  if (object_.IsEmpty()) return;
  set_external_size(0);
  NativeObjects::remove(*this);
}

v8::Local<v8::Object> NativeObject::wrap(std::unique_ptr<NativeObject> native) {
  const auto wrapper = Env::current().state<WrapperModel>().model.Get(isolate())->Clone(isolate());
  wrapper->SetAlignedPointerInInternalField(kNativeField, native.get(), kTag);
  native->object_.Reset(isolate(), wrapper);
  if (native->retain_count_ == 0) native->make_weak();
  native->set_external_size(std::exchange(native->external_size_, 0));
  NativeObjects::add(*native.release());
  return wrapper;
}

NativeObject* NativeObject::unwrap(v8::Local<v8::Value> value) {
  if (!value->IsObject()) return nullptr;
  const auto object = value.As<v8::Object>();
  if (object->InternalFieldCount() != kFieldCount ||
      object->GetAlignedPointerFromInternalField(kMarkField, kTag) != &wrapper_mark) {
    return nullptr;
  }
  return static_cast<NativeObject*>(object->GetAlignedPointerFromInternalField(kNativeField, kTag));
}

v8::Local<v8::Object> NativeObject::object() const { return object_.Get(isolate()); }

void NativeObject::retain() {
  if (retain_count_++ == 0 && !object_.IsEmpty()) object_.ClearWeak();
}

void NativeObject::release() {
  if (--retain_count_ == 0 && !object_.IsEmpty()) make_weak();
}

void NativeObject::set_external_size(int64_t bytes) {
  const int64_t change = bytes - std::exchange(external_size_, bytes);
  if (change != 0 && !object_.IsEmpty()) NativeObjects::account(change);
}

void NativeObject::make_weak() {
  object_.SetWeak(
      this, [](const v8::WeakCallbackInfo<NativeObject>& info) { delete info.GetParameter(); },
      v8::WeakCallbackType::kParameter);
}

}  // namespace evpack
