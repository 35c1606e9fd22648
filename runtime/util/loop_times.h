// When a thread's event loop began and ended, for perf_hooks. An Env::state.
#pragma once

namespace evpack {

// On the clock of performance.now(), or -1 until then.
struct LoopTimes {
  double started = -1;
  double ended = -1;
};

}  // namespace evpack
