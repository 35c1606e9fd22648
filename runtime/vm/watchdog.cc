#include "runtime/vm/watchdog.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <climits>

#include "runtime/binding/error.h"

namespace evpack {
namespace {

// What is added to the event's counter.
constexpr eventfd_t kFinished = 1;
constexpr eventfd_t kInterrupted = 2;

// Of the innermost run that asked for SIGINT, whose handler belongs to the process.
constinit std::atomic<int> sigint_event = -1;

void on_sigint(int /*signal*/) {
  const int saved = errno;
  eventfd_write(sigint_event, kInterrupted);
  errno = saved;
}

}  // namespace

Watchdog::Watchdog(RunLimits limits, std::function<void()> action) : limits_(limits), event_(eventfd(0, EFD_CLOEXEC)) {
  if (event_ < 0) throw SystemError(-errno, "eventfd");
  thread_ = std::thread([this, act = std::move(action)] {
    if (waits_past_limit()) act();
  });
  if (!limits_.break_on_sigint) return;
  outer_event_ = sigint_event.exchange(event_);
  struct sigaction handling = {};
  handling.sa_handler = on_sigint;
  handling.sa_flags = SA_RESTART;
  sigaction(SIGINT, &handling, &outer_action_);
}

bool Watchdog::waits_past_limit() {
  using std::chrono::milliseconds;
  using Clock = std::chrono::steady_clock;
  const auto deadline =
      limits_.timeout_ms ? Clock::now() + milliseconds(*limits_.timeout_ms) : Clock::time_point::max();
  while (cause_ == Cause::kNone) {
    const int64_t left = std::chrono::ceil<milliseconds>(deadline - Clock::now()).count();
    pollfd waited{.fd = event_, .events = POLLIN};
    eventfd_t count = 0;
    if (poll(&waited, 1, std::clamp<int64_t>(left, 0, INT_MAX)) > 0 && eventfd_read(event_, &count) == 0) {
      if (count == kFinished) return false;
      cause_ = Cause::kInterrupt;
    } else if (left <= 0) {
      cause_ = Cause::kTimeout;
    }
  }
  return true;
}

Watchdog::Cause Watchdog::finish() {
  if (!thread_.joinable()) return cause_;
  if (limits_.break_on_sigint) {
    struct sigaction current = {};
    sigaction(SIGINT, nullptr, &current);
    // The code that ran may have set a handler of its own, which then stays.
    if (current.sa_handler == on_sigint) sigaction(SIGINT, &outer_action_, nullptr);
    sigint_event = outer_event_;
  }
  eventfd_write(event_, kFinished);
  thread_.join();
  close(event_);
  return cause_;
}

}  // namespace evpack
