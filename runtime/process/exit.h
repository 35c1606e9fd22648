// How threads and the process end.
#pragma once

#include <functional>
#include <vector>

namespace evpack {

// Per thread, in Env::state().
struct ThreadExit {
  int code = 0;
  // For the main thread, which destroys nothing: what must still happen at exit. Run last to first.
  std::vector<std::function<void()>> at_process_exit;
};

// Skips all teardown, which would only cost time.
[[noreturn]] void exit_process(int code);

}  // namespace evpack
