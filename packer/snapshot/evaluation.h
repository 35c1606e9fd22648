// Runs an app's modules ahead of time, step by step, for as long as the launch could not tell.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "packer/snapshot/guarded_reads.h"
#include "packer/snapshot/stop.h"
#include "runtime/binding/native.h"
#include "runtime/engine/evaluation/proofs.h"

namespace evpack {

// Each use needs a fresh process, because what app code has done cannot be undone.
class Evaluation final : public GuardedReads {
 public:
  explicit Evaluation(Assumptions assumptions);
  ~Evaluation() override;

  // A probe runs until something needs the launch, and ends this child process with that Stop and the guards before it.
  // A run that is aimed at a Stop leaves the heap ready for a launch to resume there. If the heap turns out to hold
  // something that it must not, it returns the earlier Stop to try.
  // A probe calls `between_steps`, with the number of modules that are loading, wherever these may be called too:
  std::optional<Stop> run_to_stop(std::function<void(size_t depth)> between_steps);

  // The Stop is one that a probe found on the same assumptions.
  void aim_at(const Stop& stop);
  // A probe that is under way may be aimed only if both are true.
  bool can_aim() const;
  bool is_before(const Stop& stop) const { return steps_ < stop.steps.back(); }

  int finished_modules() const { return finished_modules_; }

 private:
  // When a module's top level, or a function that it called, read the clock: first, or in a package last.
  struct ClockRead {
    Stop before;
    int finished_modules;
    int work = 0;  // Since then, without that of the modules that it loaded.
  };
  struct Level {
    std::string filename;
    bool can_stop_inside;
    int step = 0;
    int position = 0;
    bool runs_record = false;  // An ES module, which can be stopped only if that was known when it began.
    int finished_child = 0;    // The last step of the module that the current step has last loaded.
    std::optional<ClockRead> clock_read;
  };

  void needs_launch(const Need& need) override;
  void engine_needs_launch(const Need& need) override;
  void work_done() override;
  bool is_called_at_once() override { return property_is_called_at_once(); }
  void enter_module(std::string_view filename) override;
  void leave_module() override;
  void step(int position, v8::Local<v8::Value> body, bool must_not_end) override;

  void run();
  void on_traced(Tracer::Event event);
  void note_clock_read();
  Stop stop_before_step(const Need& cause) const;
  Stop stop_here(const Need& cause) const;
  [[noreturn]] void end_child(const Stop& stop) const;
  void note_native_objects();
  std::optional<Stop> leave_for_launch();
  std::optional<Stop> find_unsavable();

  std::optional<Stop> target_;
  std::function<void(size_t depth)> between_steps_;
  std::vector<Level> levels_;
  Level entry_;  // As it was when it last ran.
  int steps_ = 0;
  std::vector<size_t> trails_{0};  // By step.
  int finished_modules_ = 0;
  bool has_arrived_ = false;
  std::map<const NativeObject*, Stop> native_objects_;
};

}  // namespace evpack
