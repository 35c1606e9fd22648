// A native object around a libuv handle. It lives until it is closed. binding('handle') has the common methods.
#pragma once

#include <uv.h>

#include <optional>

#include "runtime/binding/callback.h"
#include "runtime/binding/native.h"

namespace evpack {

class Handle : public Native<Handle> {
 public:
  // The subclass's constructor initialises the handle, e.g. uv_tcp_init(Env::current().loop(), as<uv_tcp_t>()).
  // `resource_name` is what process.getActiveResourcesInfo() reports, such as "TCPSocketWrap".
  explicit Handle(const char* resource_name);

  template <class Uv = uv_handle_t>
  Uv* as() {
    return reinterpret_cast<Uv*>(&handle_);
  }

  // The owner of a handle that libuv passes to a callback.
  template <class Owner, class Uv>
  static Owner& owner_of(const Uv* handle) {
    return static_cast<Owner&>(*static_cast<Handle*>(handle->data));
  }

  // A second call does nothing.
  void close(std::optional<Callback> done);
  bool is_closing() const { return closing_; }
  void ref();
  void unref();
  bool has_ref() const;
  const char* resource_name() const { return resource_name_; }

  void shut_down() override { close(std::nullopt); }

 protected:
  // libuv has let go of the handle: reset callbacks and release what it held.
  virtual void on_closed() {}

 private:
  uv_any_handle handle_{};
  const char* resource_name_;
  Callback closed_;
  bool closing_ = false;
};

}  // namespace evpack
