// Follows app code through V8's interpreter while it is evaluated ahead. There is one at a time.
#pragma once

#include <functional>
#include <memory>

#include "runtime/engine/evaluation/module_frames.h"
#include "runtime/engine/evaluation/unknowns.h"

namespace evpack {

class Tracer {
 public:
  enum class Event : uint8_t {
    kArrival,    // At the offset given to ModuleFrames::watch(). The frames are then captured, and execution ends.
    kEnd,        // A watched ES module leaves its own code.
    kFailure,    // It does so by throwing.
    kClockRead,  // One that the launch will redo.
    kOverwork,   // Too many instructions have had to be watched.
  };

  explicit Tracer(std::function<void(Event)> on_event);
  ~Tracer();
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;

  ModuleFrames& frames() { return frames_; }
  Unknowns& unknowns() { return unknowns_; }

  proof::Stepper& stepper() { return *stepper_; }

  // It is told of each step first, and may end execution there.
  void set_observer(std::function<void(proof::Step&)> observer) { observer_ = std::move(observer); }

  // Captures the frames between two statements. Nothing is reported afterwards.
  void stop_between_statements();

 private:
  void before(proof::Step& step);

  std::function<void(Event)> on_event_;
  std::function<void(proof::Step&)> observer_;
  bool is_tracing_ = false;
  int watched_instructions_ = 0;
  std::unique_ptr<proof::Stepper> stepper_;
  ModuleFrames frames_{*stepper_};
  Unknowns unknowns_{*stepper_, [this] { on_event_(Event::kClockRead); }};
};

}  // namespace evpack
