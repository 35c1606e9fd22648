// Runs an app's modules ahead of time, step by step, for as long as the launch could not tell.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "packer/snapshot/assumptions.h"
#include "packer/snapshot/heap_surgery.h"
#include "packer/snapshot/proofs.h"
#include "packer/snapshot/unknowns.h"
#include "runtime/binding/native.h"
#include "runtime/core/guards.h"
#include "runtime/core/sandbox.h"

namespace evpack {

// Where evaluation has to end.
struct Stop {
  // The number of the step to stop before, in the entry, in the module that this step requires, and so on.
  std::vector<int> steps;
  std::string cause;  // Completes "it uses ...".
  CodePlace place;

  // The environment's variable that is the cause, if one is.
  std::string_view variable() const;
  std::string encode() const;
  static Stop decode(std::string_view encoded);
};

// Each use needs a fresh process, because what app code has done cannot be undone.
class Evaluation final : public Sandbox {
 public:
  explicit Evaluation(Assumptions assumptions) : assumptions_(std::move(assumptions)) {}

  // Runs until something needs the launch, and ends this child process with that Stop and the guards before it.
  [[noreturn]] void probe();

  // Runs to a Stop that a probe found, and leaves the heap ready for a launch to resume.
  // If the heap turns out to hold something that it must not, returns the earlier Stop to try.
  std::optional<Stop> run_to(const Stop& stop);

  const std::set<Guard>& guards() const { return guards_; }
  int finished_modules() const { return finished_modules_; }

 private:
  struct Level {
    std::string filename;
    bool can_stop_inside;
    int step = 0;
    int position = 0;
    int finished_child = 0;  // The last step of the module that the current statement began by requiring.
  };
  struct Parked {
    GeneratorCheckpoint checkpoint;
    v8::Global<v8::Value> module;
  };

  void needs_launch(std::string_view what) override;
  void engine_needs_launch(std::string_view what) override;
  void work_done() override;
  std::optional<std::string> variable(std::string_view name) override;
  std::vector<std::string> variable_names() override;
  bool is_terminal(int descriptor) override;
  bool assume_absent(std::string_view path) override;
  void assume_no_argument(std::string_view word) override;
  bool is_called_at_once() override { return property_is_called_at_once(); }
  void enter_module(std::string_view filename) override;
  void leave_module() override;
  void step(int position, v8::Local<v8::Value> generator, v8::Local<v8::Value> module) override;

  void run();
  Stop stop_here(std::string_view cause) const;
  [[noreturn]] void end_child(const Stop& stop) const;
  void note_native_objects();
  std::optional<Stop> find_unsavable();

  Assumptions assumptions_;
  std::optional<Stop> target_;
  std::vector<Level> levels_;
  Level entry_;  // As it was when it last ran.
  int steps_ = 0;
  int work_ = 0;
  int finished_modules_ = 0;
  bool has_arrived_ = false;
  std::set<Guard> guards_;
  std::vector<Parked> parked_;
  Unknowns unknowns_;
  std::map<const NativeObject*, Stop> native_objects_;
};

}  // namespace evpack
