#include "packer/snapshot/evaluation.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "compiler/project/package_info.h"
#include "packer/snapshot/child.h"
#include "packer/snapshot/confinement.h"
#include "packer/snapshot/fields.h"
#include "packer/snapshot/heap_builder.h"
#include "packer/snapshot/script_calls.h"
#include "runtime/binding/binding.h"
#include "runtime/binding/native_objects.h"
#include "runtime/engine/evaluation/heap_surgery.h"

namespace evpack {
namespace {

constexpr const char* kDivergence = "something that did not repeat";
constexpr Need::Kind kNothing = Need::Kind::kNothing;
constexpr int kEndOfModule = -1;

}  // namespace

Evaluation::Evaluation(Assumptions assumptions) : GuardedReads(std::move(assumptions)) {}

Evaluation::~Evaluation() = default;

void Evaluation::run() {
  sandbox = this;
  tracer_ = std::make_shared<Tracer>([this](Tracer::Event event) { on_traced(event); });
  const v8::TryCatch ended(isolate());
  try {
    call_evaluate("evaluate", entry_path(), !target_.has_value());
  } catch (const PendingException&) {
    if (!ended.HasTerminated()) {
      levels_ = {entry_};
      end_child(stop_before_step("an exception"));
    }
  }
  isolate()->CancelTerminateExecution();
}

bool Evaluation::can_aim() const { return call_evaluate("canEndProbe")->IsTrue(); }

void Evaluation::aim_at(const Stop& stop) {
  target_ = stop;
  if (tracer_) call_evaluate("endProbe");
}

std::optional<Stop> Evaluation::run_to_stop(std::function<void(size_t depth)> between_steps) {
  between_steps_ = std::move(between_steps);
  run();
  if (!target_) {
    levels_ = {entry_};
    end_child(stop_before_step(kNothing));
  }
  if (!has_arrived_) return Stop{.cause = kDivergence};
  if (std::optional<Stop> earlier = leave_for_launch()) return earlier;
  return find_unsavable();
}

std::optional<Stop> Evaluation::leave_for_launch() {
  const v8::HandleScope handles(isolate());
  const std::vector<v8::Local<v8::Value>> parked = tracer_->frames().park();
  call_evaluate("park");
  if (!save_for_resumption()) return Stop{.cause = "a job of the engine's that is still queued"};
  call_js(Env::current().hook("beforeSnapshot"));
  if (tracer_->unknowns().has_guesses()) guards_.insert({Guard::Kind::kGuessesHold});
  if (!tracer_->unknowns().save(parked)) return Stop{.cause = "launch state in a sealed object"};
  tracer_.reset();
  evaluate_.Reset();
  return std::nullopt;
}

std::optional<Stop> Evaluation::find_unsavable() {
  if (native_objects_.empty()) return std::nullopt;
  isolate()->LowMemoryNotification();
  std::optional<Stop> earliest;
  NativeObjects::for_each([&](NativeObject& native) {
    if (!earliest) earliest = native_objects_[&native];
  });
  return earliest;
}

Stop Evaluation::stop_before_step(const Need& cause) const {
  Stop stop{.cause = cause};
  for (const Level& level : levels_) {
    if (!level.can_stop_inside || level.step == 0) break;
    stop.steps.push_back(level.step);
    if (level.finished_child != 0) {
      stop.steps.push_back(level.finished_child);
      break;
    }
  }
  if (!stop.steps.empty()) stop.trail = trails_[stop.steps.back()];
  if (!levels_.empty()) stop.place = {.file = levels_.back().filename, .position = levels_.back().position};
  return stop;
}

Stop Evaluation::stop_here(const Need& cause) const {
  Stop stop = stop_before_step(cause);
  const auto can_stop = [](const Level& level) { return level.can_stop_inside && level.step != 0; };
  const size_t depth = std::ranges::find_if_not(levels_, can_stop) - levels_.begin();
  // A program that has done next to nothing starts as quickly without.
  const bool is_worth_it = steps_ > 1 || work_ >= kReadsPerUnitOfWork;
  if (depth == 0 || !is_worth_it) return stop;
  // The instruction to stop at was not on the way.
  if (target_ && levels_[depth - 1].step == target_->steps.back()) return stop;
  const std::optional<ModuleFrames::Point> point = tracer_->frames().point(depth - 1);
  const bool has_finished_child = levels_[depth - 1].finished_child != 0;
  if (!point || point->offset <= 0 || (point->starts_loop && has_finished_child)) return stop;
  stop.steps.resize(depth);
  stop.offset = point->offset;
  stop.trail = trails_[stop.steps.back()];
  return stop;
}

void Evaluation::on_traced(Tracer::Event event) {
  switch (event) {
    case Tracer::Event::kArrival:
      note_native_objects();
      has_arrived_ = true;
      return;
    case Tracer::Event::kEnd:
      end_child(stop_here(kNothing));
    case Tracer::Event::kFailure:
      end_child(stop_before_step("an exception"));
    case Tracer::Event::kClockRead:
      return note_clock_read();
    case Tracer::Event::kOverwork:
      return needs_launch("more work than a build may do");
  }
}

void Evaluation::end_child(const Stop& stop) const {
  Child::finish(join_fields({stop.encode(), encode_guards(std::array{std::vector(std::from_range, guards_)})}));
}

void Evaluation::needs_launch(const Need& need) {
  Stop stop = stop_here(need);
  if (const CodePlace place = innermost_app_code(); !place.file.empty()) stop.place = place;
  end_child(stop);
}

void Evaluation::engine_needs_launch(const Need& need) { end_child(stop_here(need)); }

void Evaluation::work_done() {
  if (!target_) renew_watchdog();
  work_ += kReadsPerUnitOfWork;
  if (work_ > kWorkBudget * kReadsPerUnitOfWork) engine_needs_launch("more work than a build may do");
  if (heap_is_too_large()) engine_needs_launch("more memory than a snapshot should hold");
  if (levels_.empty() || !levels_.back().clock_read) return;
  // The launch redoes the read, so this work has to follow it there. A package is timed only if it reads again.
  Level& level = levels_.back();
  if (++level.clock_read->work >= kWorkWorthTiming && !is_installed(level.filename)) engine_needs_launch(kTimedWork);
}

void Evaluation::note_clock_read() {
  if (levels_.empty()) return;
  Level& level = levels_.back();
  std::optional<ClockRead>& earlier = level.clock_read;
  // The launch would redo both reads with nothing between them.
  if (earlier && (earlier->work >= kWorkWorthTiming || finished_modules_ > earlier->finished_modules))
    end_child(earlier->before);
  // A package that keeps stamping what it does, as a rate limit would, is not timing all of it.
  if (!earlier || is_installed(level.filename)) earlier = {stop_here(kTimedWork), finished_modules_};
}

void Evaluation::note_native_objects() {
  NativeObjects::for_each([&](NativeObject& native) {
    if (!native_objects_.contains(&native))
      native_objects_.emplace(&native, stop_before_step("an object of the runtime's"));
  });
}

void Evaluation::enter_module(std::string_view filename) {
  note_native_objects();
  const bool is_entry = steps_ == 0 && levels_.empty();
  const bool parent_can_stop = !levels_.empty() && levels_.back().can_stop_inside;
  const bool is_direct = parent_can_stop && tracer_->frames().is_entered_directly();
  if (is_direct) levels_.back().finished_child = 0;
  levels_.push_back({std::string(filename), is_entry || is_direct});
  tracer_->frames().enter();
}

void Evaluation::leave_module() {
  note_native_objects();
  const Level child = levels_.back();
  levels_.pop_back();
  tracer_->frames().leave();
  if (child.can_stop_inside && child.position == kEndOfModule && !levels_.empty())
    levels_.back().finished_child = child.step;
  finished_modules_++;
}

void Evaluation::step(int position, v8::Local<v8::Value> body, bool must_not_end) {
  levels_.back().runs_record = false;
  if (!target_ && !levels_.front().runs_record) between_steps_(levels_.size());
  levels_.back().runs_record = body->IsObject() && !body->IsGeneratorObject();
  note_native_objects();
  levels_.back().step = ++steps_;
  levels_.back().position = position;
  levels_.back().finished_child = 0;
  entry_ = levels_.front();
  trails_.push_back(std::hash<std::string>()(
      absl::StrCat(trails_.back(), levels_.back().filename, position, levels_.size(), levels_.back().can_stop_inside)));
  tracer_->frames().expect(body);
  if (!target_ && must_not_end) tracer_->frames().watch(std::nullopt);
  if (!target_ || !std::ranges::contains(target_->steps, steps_)) return;

  const bool is_last = steps_ == target_->steps.back();
  if (is_last && trails_.back() != target_->trail) end_child({.cause = kDivergence});
  if (is_last && target_->offset != 0) tracer_->frames().watch(target_->offset);
  if (!is_last || target_->offset != 0) {
    // A module that gets to its end has missed the stop.
    if (tracer_->frames().run_expected_module()) end_child({.cause = kDivergence});
    return;
  }
  tracer_->stop_between_statements();
  has_arrived_ = true;
  // Unlike an exception, this runs no catch or finally block.
  isolate()->TerminateExecution();
  call_js(Env::current().hook("checkInterrupts"));
}

}  // namespace evpack
