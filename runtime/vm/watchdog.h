// Acts on running JavaScript from another thread, after a time or at Ctrl-C.
#pragma once

#include <signal.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <thread>

namespace evpack {

struct RunLimits {
  std::optional<uint32_t> timeout_ms;
  bool break_on_sigint = false;
};

class Watchdog {
 public:
  enum class Cause : uint8_t { kNone, kTimeout, kInterrupt };

  Watchdog(RunLimits limits, std::function<void()> action);
  ~Watchdog() { finish(); }
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;

  // Stops watching. Unless the result is kNone, the action has run.
  Cause finish();

 private:
  bool waits_past_limit();

  RunLimits limits_;
  int event_;
  int outer_event_ = -1;
  struct sigaction outer_action_ = {};
  Cause cause_ = Cause::kNone;
  std::thread thread_;
};

}  // namespace evpack
