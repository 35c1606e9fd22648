// Starts V8 and runs JavaScript threads.
#pragma once

#include <v8.h>

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace evpack {

// Once per process, before any isolate. `extra_flags` are V8's own, such as "--expose-gc".
void initialize_engine(std::span<const std::string> extra_flags = {});

// An isolate from the stdlib snapshot, with its Env, entered on the calling thread for as long as it lives.
class JsThread {
 public:
  JsThread(v8::StartupData snapshot, bool is_main_thread, const v8::ResourceConstraints* limits = nullptr);
  ~JsThread();
  JsThread(const JsThread&) = delete;
  JsThread& operator=(const JsThread&) = delete;

  // Calls the stdlib's start(mode) of internal/bootstrap, then runs the loop until it is empty or the Env stops.
  // Returns the exit code.
  int run(std::string_view mode);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

// The stdlib alone, decompressed once per process. Workers and scripts boot from it.
v8::StartupData base_snapshot();

// Behaves as `node arguments...`, and ends the process. arguments[0] is the program's name.
[[noreturn]] void run_as_node(std::vector<std::string> arguments);

// Runs the packed app, and ends the process.
[[noreturn]] void run_packed_app(int argc, char** argv);

// Call it first in main(). True if a parent evpack process started this one through process.execPath, as `node`.
bool started_as_node(int argc, char** argv);

}  // namespace evpack
