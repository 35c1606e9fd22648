// What addons have asked to be done when their thread ends.
#pragma once

#include <vector>

#include "runtime/addons/addon.h"

namespace evpack::addons {

class Cleanup final : public NativeObject {
 public:
  static Cleanup& of_thread();

  // The hooks run last to first.
  void add(napi_cleanup_hook hook, void* argument) { hooks_.emplace_back(hook, argument); }
  void remove(napi_cleanup_hook hook, void* argument);

  // The loop runs until this is zero, before each hook: for work on the pool, and for hooks that end later.
  size_t unfinished = 0;
  // What the thread's addons have reported. It is taken back when this object is deleted.
  int64_t external_memory = 0;

  void shut_down() override;

 private:
  std::vector<std::pair<napi_cleanup_hook, void*>> hooks_;
};

}  // namespace evpack::addons
