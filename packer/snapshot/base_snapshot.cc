#include "packer/snapshot/base_snapshot.h"

#include "packer/snapshot/heap_builder.h"
#include "packer/snapshot/no_launch_state.h"

namespace evpack {

std::string make_base_snapshot() {
  NoLaunchState watcher;
  HeapBuilder heap(watcher);
  watcher.throw_if_used();
  return heap.finish();
}

}  // namespace evpack
