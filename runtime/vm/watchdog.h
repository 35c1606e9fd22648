// Stops running JavaScript after a time, or at Ctrl-C.
#pragma once

#include <signal.h>
#include <v8.h>

#include <cstdint>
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

  Watchdog(v8::Isolate* isolate, RunLimits limits);
  ~Watchdog() { finish(); }
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;

  // Stops watching. Unless the result is kNone, the isolate has been told to terminate.
  Cause finish();

 private:
  void watch(v8::Isolate* isolate);

  RunLimits limits_;
  int event_;
  int outer_event_ = -1;
  struct sigaction outer_action_ = {};
  Cause cause_ = Cause::kNone;
  std::thread thread_;
};

}  // namespace evpack
