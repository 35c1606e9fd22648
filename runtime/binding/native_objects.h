// The native objects of this thread, so that they can be listed, and freed when it ends.
#pragma once

#include <cstdint>
#include <functional>

#include "runtime/binding/native.h"

namespace evpack {

class NativeObjects {
 public:
  static void add(NativeObject& native);
  static void remove(NativeObject& native);
  static void account(int64_t external_bytes);

  // Oldest first. `visit` must not delete any.
  static void for_each(const std::function<void(NativeObject&)>& visit);
  static void delete_all();
};

}  // namespace evpack
