// Writes the running heap as an image (runtime/engine/heap_image.h).
#pragma once

#include <v8.h>

#include <string>

namespace evpack {

struct WrittenImage {
  std::string blob;  // What is left of the snapshot that the isolate booted: the default context, for node:vm.
  std::string fixups;
  std::string pages;
};

// For an isolate that has just booted: frees what only the snapshot's other contexts use.
void keep_only_default_context();

// No other handle may be left, and the isolate is of no use afterwards. Throws if an image cannot hold the heap.
WrittenImage write_heap_image(v8::Global<v8::Context> context);

}  // namespace evpack
