#include "runtime/core/lazy_properties.h"

#include "runtime/binding/binding.h"
#include "runtime/binding/registry.h"
#include "runtime/binding/sandbox.h"

namespace evpack {
namespace {

// An accessor's own data is saved with the isolate, so it cannot be a closure. The holder keeps those.
v8::Local<v8::Object> lazy_makers(v8::Local<v8::Object> holder) {
  const auto name = v8::Private::ForApi(isolate(), key("evpack.lazy"));
  if (!check(holder->HasPrivate(context(), name))) {
    check(holder->SetPrivate(context(), name, v8::Object::New(isolate(), v8::Null(isolate()), nullptr, nullptr, 0)));
  }
  return check(holder->GetPrivate(context(), name)).As<v8::Object>();
}

void make_lazy_value(v8::Local<v8::Name> name, const v8::PropertyCallbackInfo<v8::Value>& info) try {
  const v8::Local<v8::Object> holder = info.HolderV2();
  if (in_sandbox && name->IsString()) sandbox->note_lazy(from_js<std::string>(name));
  const v8::PropertyAttribute attributes = check(holder->GetRealNamedPropertyAttributes(context(), name));
  const v8::Local<v8::Value> value = call_js(check(lazy_makers(holder)->Get(context(), name)), name);
  info.GetReturnValue().Set(value);
  const v8::Local<v8::Value> made = check(holder->GetPrivate(context(), made_values_name()));
  if (made->IsMap()) check(made.As<v8::Map>()->Set(context(), name, value));
  // V8 now replaces the accessor, and aborts if the maker has already read, set or deleted the property.
  if (!check(holder->HasRealNamedCallbackProperty(context(), name))) {
    check(holder->Delete(context(), name));
    check(holder->SetLazyDataProperty(context(), name, make_lazy_value, {}, attributes));
  }
} catch (...) {
  throw_caught_in_js();
}
EVPACK_REFERENCE(lazy_value, make_lazy_value);

}  // namespace

v8::Local<v8::Private> made_values_name() { return v8::Private::ForApi(isolate(), key("evpack.lazyMade")); }

void define_lazy(v8::Local<v8::Object> target, v8::Local<v8::Value> name, v8::Local<v8::Function> make, bool enumerable,
                 std::optional<bool> read_only) {
  if (!name->IsName()) throw_wrong_type("a property name");
  check(lazy_makers(target)->CreateDataProperty(context(), name.As<v8::Name>(), make));
  const int attributes = (enumerable ? v8::None : v8::DontEnum) | (read_only.value_or(false) ? v8::ReadOnly : v8::None);
  check(target->SetLazyDataProperty(context(), name.As<v8::Name>(), make_lazy_value, {},
                                    static_cast<v8::PropertyAttribute>(attributes)));
}

v8::Local<v8::Object> watch_lazy(v8::Local<v8::Object> holder, v8::Local<v8::Value> made) {
  check(holder->SetPrivate(context(), made_values_name(), made));
  return lazy_makers(holder);
}

bool is_lazy(v8::Local<v8::Object> target, v8::Local<v8::String> name) {
  return check(target->HasRealNamedCallbackProperty(context(), name));
}

}  // namespace evpack
