#include "packer/snapshot/checkpoint.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <utility>

#include "packer/snapshot/child.h"

namespace evpack {
namespace {

// No run has this number. It comes through the same pipe, and so after the requests of the process that has ended.
constexpr RunNumber kOneHasEnded = UINT8_MAX;

// The pipe to the latest checkpoint, which may be this process.
constinit int requests = -1;

void send(int pipe, RunNumber run) { std::ignore = write(pipe, &run, sizeof(run)); }

void report_ended_children(int /*signal*/) {
  const int error = errno;
  while (waitpid(-1, nullptr, WNOHANG) > 0) send(requests, kOneHasEnded);
  errno = error;
}

}  // namespace

// App code is on the stack, and would catch an exception.
RunNumber leave_checkpoint(RunNumber first, const std::function<bool(RunNumber)>& can_start) try {
  const auto [incoming, outgoing] = make_pipe();
  const int earlier = std::exchange(requests, outgoing);
  std::signal(SIGCHLD, report_ended_children);
  int running = 0;
  for (RunNumber run = first; true;) {
    if (run == kOneHasEnded) {
      running--;
    } else if (running > 0 && !can_start(run)) {
      send(earlier, run);
    } else if (fork_dependent() != 0) {
      running++;
    } else {
      std::signal(SIGCHLD, SIG_DFL);
      close(incoming);
      close(earlier);
      return run;
    }
    if (running == 0 || read(incoming, &run, sizeof(run)) != sizeof(run)) _exit(0);
  }
} catch (const std::exception& error) {
  dprintf(STDERR_FILENO, "%s\n", error.what());
  _exit(1);
}

void request_run(RunNumber run) { send(requests, run); }

}  // namespace evpack
