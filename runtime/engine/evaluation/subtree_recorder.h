// Runs subtrees of modules out of order, and records the facts by which a launch can adopt each.
//
// A subtree runs on the heap that those before it have left. A failed one is undone at once, and all are at the end.
#pragma once

#include <v8.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "runtime/engine/evaluation/tracer.h"

namespace evpack {

class SubtreeRecorder {
 public:
  struct Roles {
    std::vector<v8::Local<v8::Value>> caches;
    std::vector<v8::Local<v8::Value>> unfilled_arrays;
    std::vector<v8::Local<v8::Value>> unordered;
  };

  explicit SubtreeRecorder(Tracer& tracer);
  ~SubtreeRecorder();
  SubtreeRecorder(const SubtreeRecorder&) = delete;
  SubtreeRecorder& operator=(const SubtreeRecorder&) = delete;

  // Returns the subtree's number, or 0 if it has failed. What `load` does in the stdlib's internal/snapshot is left
  // out.
  int record(const Roles& roles, const std::function<void()>& load);

  // For the last one, which is to be neither undone nor adopted. None may be before it.
  void make_permanent();
  void undo_last();

  // For work of the stdlib's that changes only new objects.
  void set_recording(bool is_on);
  // Ends the current one at its next step.
  void fail();
  // The modules that were running when the last one failed.
  const std::vector<std::string>& failed_modules() const;

  // Undoes all, and leaves the facts for the launch.
  void finish();

 private:
  class Recorder;
  std::unique_ptr<Recorder> recorder_;
};

// From the outermost.
std::vector<std::string> running_modules();

}  // namespace evpack
