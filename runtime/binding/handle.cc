#include "runtime/binding/handle.h"

#include "runtime/binding/binding.h"
#include "runtime/binding/native_objects.h"

namespace evpack {

Handle::Handle(const char* resource_name) : resource_name_(resource_name) {
  handle_.handle.data = this;
  retain();
}

void Handle::close(std::optional<Callback> done) {
  if (std::exchange(closing_, true)) return;
  if (done) closed_ = *std::move(done);
  uv_close(as(), [](uv_handle_t* handle) {
    auto& self = owner_of<Handle>(handle);
    const CallbackScope scope;
    self.on_closed();
    const Callback closed = std::move(self.closed_);
    self.release();
    if (closed) closed.call();
  });
}

void Handle::ref() { uv_ref(as()); }

void Handle::unref() { uv_unref(as()); }

bool Handle::has_ref() const { return !closing_ && uv_has_ref(&handle_.handle) != 0; }

namespace {

// [name, wrapper] for each handle that keeps the loop alive.
std::vector<v8::Local<v8::Array>> active_handles() {
  std::vector<v8::Local<v8::Array>> handles;
  NativeObjects::for_each([&](NativeObject& native) {
    const Handle* handle = Handle::from(native.object());
    if (handle != nullptr && handle->has_ref()) handles.push_back(array_of(handle->resource_name(), native.object()));
  });
  return handles;
}

EVPACK_BINDINGS(handle, effect<&Handle::close>("close"), effect<&Handle::ref>("ref"), effect<&Handle::unref>("unref"),
                launch_state<&Handle::has_ref>("hasRef"), launch_state<active_handles>("active"));

}  // namespace
}  // namespace evpack
