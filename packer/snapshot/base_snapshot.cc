#include "packer/snapshot/base_snapshot.h"

#include "packer/snapshot/heap_builder.h"
#include "packer/snapshot/no_launch_state.h"
#include "packer/snapshot/script_calls.h"
#include "runtime/engine/evaluation/heap_surgery.h"

namespace evpack {

std::string make_base_snapshot() {
  NoLaunchState watcher;
  HeapBuilder heap(watcher);
  call_stdlib("internal/snapshot/prepare", "prepareForScripts");
  call_stdlib("internal/snapshot/prepare", "leave");
  compile_functions(all_functions());
  watcher.throw_if_used();
  return heap.finish_for_any_thread();
}

}  // namespace evpack
