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

  struct Observer {
    virtual ~Observer() = default;
    // It is told of each step first.
    virtual void before(const proof::Step& step) = 0;
    // Asked last. If false, execution ends in place of the step.
    virtual bool may_go_on() = 0;
  };
  void set_observer(Observer* observer) { observer_ = observer; }

  // Captures the frames between two statements. Nothing is reported afterwards.
  void stop_between_statements();

 private:
  void before(proof::Step& step);

  std::function<void(Event)> on_event_;
  Observer* observer_ = nullptr;
  bool is_tracing_ = false;
  int watched_instructions_ = 0;
  std::unique_ptr<proof::Stepper> stepper_;
  ModuleFrames frames_{*stepper_};
  Unknowns unknowns_{*stepper_, [this] { on_event_(Event::kClockRead); }};
};

}  // namespace evpack
