// The stages of a thread's life, for perf_hooks. An Env::state.
#pragma once

namespace evpack {

// On the clock of performance.now(), or -1 until then.
struct LoopTimes {
  double engine_started = -1;
  double environment_made = -1;
  double program_started = -1;
  double started = -1;
  double ended = -1;
};

}  // namespace evpack
