// A C++ object that JavaScript holds as an opaque value and passes back as the first argument of its methods.
#pragma once

#include <v8.h>

#include <cstdint>
#include <memory>

namespace evpack {

// The garbage collector deletes it, unless it is retained. The destructor must not call into JavaScript.
class NativeObject {
 public:
  NativeObject() = default;
  virtual ~NativeObject();
  NativeObject(const NativeObject&) = delete;
  NativeObject& operator=(const NativeObject&) = delete;

  // Hands the object to the collector. Returning a unique_ptr from a binding does this.
  static v8::Local<v8::Object> wrap(std::unique_ptr<NativeObject> native);
  // Null if the value is no native object.
  static NativeObject* unwrap(v8::Local<v8::Value> value);

  v8::Local<v8::Object> object() const;

  // Counted. Retain an object for as long as the loop or another thread may call it.
  void retain();
  void release();

  // Reports off-heap memory, so that the collector runs often enough.
  void set_external_size(int64_t bytes);

  // The thread is ending: close handles and cancel requests. The loop runs once more before the destructor.
  virtual void shut_down() {}

  virtual bool is(const void* /*type*/) const { return false; }

 private:
  friend class NativeObjects;
  void make_weak();

  v8::Global<v8::Object> object_;
  NativeObject* previous_ = nullptr;
  NativeObject* next_ = nullptr;
  int64_t external_size_ = 0;
  uint32_t retain_count_ = 0;
};

// Derive through this to get a checked downcast: class Tcp : public Native<Tcp, Stream>.
template <class Self, class Base = NativeObject>
class Native : public Base {
 public:
  using Base::Base;

  // Null if the value is something else.
  static Self* from(v8::Local<v8::Value> value) {
    NativeObject* native = NativeObject::unwrap(value);
    return native != nullptr && native->is(&type_) ? static_cast<Self*>(native) : nullptr;
  }

  bool is(const void* type) const override { return type == &type_ || Base::is(type); }

 private:
  static inline char type_ = 0;
};

}  // namespace evpack
