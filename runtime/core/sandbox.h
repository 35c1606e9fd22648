// The seam through which the build watches app code. At launch there is no sandbox and none of this is called.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace evpack {

class Sandbox {
 public:
  virtual ~Sandbox() = default;

  // App code needs the real launch. `what` completes the sentence "it uses ...".
  virtual void needs_launch(std::string_view what) = 0;
  virtual void work_done() = 0;

  // Reads whose answer the launch can check.
  virtual std::optional<std::string> variable(std::string_view name) = 0;
  virtual std::vector<std::string> variable_names() = 0;
  virtual bool is_terminal(int descriptor) = 0;
  virtual bool assume_absent(std::string_view path) = 0;
  virtual std::string working_directory() = 0;
};

inline constinit Sandbox* sandbox = nullptr;

// In the sandbox: true if code may go on as if nothing were at this absolute path of the disk.
inline bool assume_absent(std::string_view path) { return sandbox->assume_absent(path); }

}  // namespace evpack
