// A forked process that computes one string.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace evpack {

// These two throw std::system_error. The ends are for reading and for writing.
std::pair<int, int> make_pipe();
// As fork(), but the new process does not outlive this one.
pid_t fork_dependent();

class Child {
 public:
  // The calling process must not have started V8. `compute` may also end the child with finish().
  explicit Child(const std::function<std::string()>& compute);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  // Waits. Nothing if the child crashed, threw or was killed.
  std::optional<std::string> result();
  std::string result_or_throw();

  [[noreturn]] static void finish(std::string_view result);
  // In this process and its forks, other than a new Child, finish() calls this first. It must outlive them.
  static void redirect_finish(const std::function<void(std::string_view)>& take_result);

 private:
  pid_t id_;
  int pipe_;
};

// One that may run app code. It fails if the system has no seccomp.
Child confined_child(const std::function<std::string()>& compute);

// A confined child that keeps the heap as it is now, and computes only if it is called on.
class Standby {
 public:
  explicit Standby(const std::function<std::string()>& compute);
  ~Standby();
  Standby(const Standby&) = delete;
  Standby& operator=(const Standby&) = delete;

  // From this process or any later fork of it.
  void call() const;
  // Nothing if it was not called on, or failed. It is never cut short, because it may leave notes in shared memory.
  std::optional<std::string> result();

 private:
  std::pair<int, int> orders_ = make_pipe();
  Child child_;
};

}  // namespace evpack
