#include "packer/snapshot/child.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <system_error>
#include <utility>

#include "runtime/binding/system.h"

namespace evpack {
namespace {

constinit int result_pipe = -1;
constexpr int kPipeSize = 1 << 20;

}  // namespace

Child::Child(const std::function<std::string()>& compute) {
  int ends[2];
  id_ = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
  if (id_ < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a process for the snapshot");
  }
  if (id_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    result_pipe = ends[1];
    try {
      finish(compute());
    } catch (const std::exception& error) {
      dprintf(STDERR_FILENO, "%s\n", error.what());
    } catch (...) {
      dprintf(STDERR_FILENO, "a snapshot's process failed\n");
    }
    _exit(1);
  }
  close(ends[1]);
  pipe_ = ends[0];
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

void Child::finish(std::string_view result) { _exit(write_fully(result_pipe, result) < 0 ? 1 : 0); }

}  // namespace evpack
