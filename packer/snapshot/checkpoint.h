// Runs that begin alike share that beginning: a run leaves checkpoints on its way, and others go on from those.
#pragma once

#include <cstdint>
#include <functional>

namespace evpack {

using RunNumber = uint8_t;

// This process waits here, as a checkpoint, until every run that it has started has ended. It forks one process for
// `first`, and one for each requested run that it `can_start`. In those the call returns, with the run's number.
// `can_start` must leave V8's heap alone, since the order of requests depends on timing.
RunNumber leave_checkpoint(RunNumber first, const std::function<bool(RunNumber)>& can_start);

// It is started by the latest checkpoint on this run's way that can.
void request_run(RunNumber run);

}  // namespace evpack
