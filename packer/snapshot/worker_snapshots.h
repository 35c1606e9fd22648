// Makes a snapshot for each script that the app is foreseen to start as a worker. Its modules are found and compiled,
// and none is evaluated.
#pragma once

#include <string>
#include <vector>

#include "packer/snapshot/child.h"
#include "packer/snapshot/heap_builder.h"
#include "packer/snapshot/memory_file.h"
#include "packer/snapshot/no_launch_state.h"
#include "packer/snapshot/snapshots.h"
#include "packer/snapshot/variant.h"

namespace evpack {

// A worker's start, as internal/snapshot/stand_in_workers notes it. `task` is a script that it will load, or empty.
std::string guessed_worker_start(std::string_view script, std::string_view task);
// Those among a rehearsal's notes.
std::vector<std::string> worker_starts_in(const std::vector<std::string>& notes);

class WorkerSnapshots {
 public:
  // The heap must hold only the stdlib. A process keeps it so, while this one goes on to the app.
  WorkerSnapshots(HeapBuilder& heap, const NoLaunchState& watcher);

  // Once, for the starts that the analysis has guessed and those that the variants' rehearsals have seen.
  void add_to(Snapshots& snapshots, std::vector<std::string> starts, const std::vector<Variant>& variants);

 private:
  MemoryFile request_;
  Standby maker_;
};

}  // namespace evpack
