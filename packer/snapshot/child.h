// A forked process that computes one string.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace evpack {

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

 private:
  pid_t id_;
  int pipe_;
};

}  // namespace evpack
