// A heap as V8's pages hold it. Compressed pointers are offsets, so the bytes need only be put in their place, where a
// snapshot of V8's is built again object by object. It has one place in the cage, so it suits only the main thread.
#pragma once

#include <v8.h>

#include <functional>

#include "runtime/engine/heap_image_format.h"

namespace evpack {

class HeapImage {
 public:
  // Must return once so many of the pages' bytes are in place.
  using WaitFor = std::function<void(size_t)>;

  explicit HeapImage(const char* fixups) : fixups_(image::decode(fixups)) {}

  // Writable memory for the pages' bytes. V8 must be initialised, and have no isolate.
  char* claim_place() const;

  v8::Isolate* make_isolate(const v8::Isolate::CreateParams& parameters, const WaitFor& wait_for) const;
  // Once, before the isolate collects any garbage.
  v8::Local<v8::Context> take_context() const;

 private:
  image::Fixups<image::Viewed> fixups_;
};

}  // namespace evpack
