#include "runtime/engine/evaluation/tracer.h"

#include "runtime/engine/evaluation/stepper.h"

namespace evpack {

// Each takes about ten times as long as it would unwatched.
constexpr int kMostWatchedInstructions = 3'000'000;

Tracer::Tracer(std::function<void(Event)> on_event)
    : on_event_(std::move(on_event)),
      stepper_(std::make_unique<proof::Stepper>([this](proof::Step& step) { before(step); })) {
  // Making the members runs JavaScript of our own.
  is_tracing_ = true;
}

Tracer::~Tracer() = default;

void Tracer::stop_between_statements() {
  frames_.capture();
  is_tracing_ = false;
}

void Tracer::before(proof::Step& step) {
  if (!is_tracing_) return;
  if (step.is_watched && ++watched_instructions_ > kMostWatchedInstructions) on_event_(Event::kOverwork);
  unknowns_.deliver(step);
  if (observer_ != nullptr) {
    observer_->before(step);
    if (observer_->may_go_on()) unknowns_.before(step);
    step.terminates = !observer_->may_go_on();
    return;
  }
  switch (frames_.event_at(step)) {
    case ModuleFrames::Event::kNone:
      return unknowns_.before(step);
    case ModuleFrames::Event::kArrival:
      on_event_(Event::kArrival);
      frames_.capture(&step);
      is_tracing_ = false;
      step.terminates = true;
      return;
    case ModuleFrames::Event::kEnd:
      return on_event_(Event::kEnd);
    case ModuleFrames::Event::kFailure:
      return on_event_(Event::kFailure);
  }
}

}  // namespace evpack
