// Turns a snapshot of V8's into a heap image (runtime/engine/heap_image.h).
#pragma once

#include <v8.h>

#include <string>

namespace evpack {

struct WrittenImage {
  std::string blob;  // What is left of the snapshot: the default context, for node:vm.
  std::string fixups;
  std::string pages;
};

// It boots the snapshot, so one that V8 wrote but cannot read ends this process, and not every launch.
WrittenImage write_heap_image(const v8::StartupData& blob, const intptr_t* references, size_t context_index);

}  // namespace evpack
