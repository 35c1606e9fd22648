#include "packer/snapshot/child.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <system_error>
#include <utility>

#include "packer/snapshot/confinement.h"
#include "runtime/binding/system.h"

namespace evpack {
namespace {

constinit int result_pipe = -1;
constinit const std::function<void(std::string_view)>* result_taker = nullptr;
constexpr int kPipeSize = 1 << 20;
// A Standby follows the first that it gets.
constexpr std::string_view kCall = "y";
constexpr std::string_view kDismissal = "n";

[[noreturn]] void fail_to_start() {
  throw std::system_error(errno, std::generic_category(), "cannot start a process for the snapshot");
}

}  // namespace

std::pair<int, int> make_pipe() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) fail_to_start();
  return {ends[0], ends[1]};
}

pid_t fork_dependent() {
  const pid_t id = fork();
  if (id < 0) fail_to_start();
  if (id == 0) prctl(PR_SET_PDEATHSIG, SIGKILL);
  return id;
}

Child::Child(const std::function<std::string()>& compute) {
  const auto [incoming, outgoing] = make_pipe();
  id_ = fork_dependent();
  if (id_ == 0) {
    result_pipe = outgoing;
    result_taker = nullptr;
    try {
      finish(compute());
    } catch (const std::exception& error) {
      dprintf(STDERR_FILENO, "%s\n", error.what());
    } catch (...) {
      dprintf(STDERR_FILENO, "a snapshot's process failed\n");
    }
    _exit(1);
  }
  close(outgoing);
  pipe_ = incoming;
  fcntl(pipe_, F_SETPIPE_SZ, kPipeSize);
}

Child::~Child() {
  close(pipe_);
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

std::optional<std::string> Child::result() {
  std::string bytes;
  char buffer[64 << 10];
  for (ssize_t count = 0; (count = read(pipe_, buffer, sizeof(buffer))) > 0;) bytes.append(buffer, count);
  int status = -1;
  waitpid(std::exchange(id_, 0), &status, 0);
  return status == 0 ? std::optional(std::move(bytes)) : std::nullopt;
}

std::string Child::result_or_throw() {
  std::optional<std::string> bytes = result();
  if (!bytes) throw std::runtime_error("the snapshot could not be made");
  return *std::move(bytes);
}

void Child::finish(std::string_view result) {
  if (result_taker != nullptr) (*result_taker)(result);
  _exit(write_fully(result_pipe, result) < 0 ? 1 : 0);
}

void Child::redirect_finish(const std::function<void(std::string_view)>& take_result) { result_taker = &take_result; }

Child confined_child(const std::function<std::string()>& compute) {
  return Child([&] {
    if (!confine_process()) throw std::runtime_error("seccomp is not available");
    return compute();
  });
}

Standby::Standby(const std::function<std::string()>& compute)
    : child_(confined_child([&] {
        if (char order = 0; read(orders_.first, &order, 1) != 1 || order != kCall[0]) _exit(1);
        return compute();
      })) {}

Standby::~Standby() {
  close(orders_.first);
  close(orders_.second);
}

void Standby::call() const { write_fully(orders_.second, kCall); }

std::optional<std::string> Standby::result() {
  write_fully(orders_.second, kDismissal);
  return child_.result();
}

}  // namespace evpack
