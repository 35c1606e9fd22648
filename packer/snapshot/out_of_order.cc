#include "packer/snapshot/out_of_order.h"

#include "compiler/project/package_info.h"
#include "packer/snapshot/confinement.h"
#include "packer/snapshot/explain.h"
#include "packer/snapshot/guarded_reads.h"
#include "packer/snapshot/heap_builder.h"
#include "packer/snapshot/script_calls.h"
#include "runtime/binding/native_objects.h"
#include "runtime/engine/evaluation/subtree_recorder.h"

namespace evpack {
namespace {

using Value = v8::Local<v8::Value>;

// One try at one subtree.
class Attempt final : public GuardedReads {
 public:
  Attempt(const Assumptions& assumptions, std::shared_ptr<Tracer> tracer, SubtreeRecorder& recorder, int& work_left)
      : GuardedReads(assumptions), recorder_(recorder), work_left_(work_left) {
    tracer_ = std::move(tracer);
  }

  // Work takes several times as long while it is recorded.
  static constexpr int kWorkOfAll = kWorkBudget / 2;

  const Need& cause() const { return cause_; }

  void on_traced(Tracer::Event event) {
    if (event == Tracer::Event::kOverwork) return needs_launch("more work than a build may do");
    // The launch would redo both reads with nothing between them. The app's own code may mean to time all that follows.
    const std::vector<std::string> modules = running_modules();
    const bool is_second = last_clock_read_ && !modules.empty() && last_clock_read_->module == modules.back();
    if (modules.empty() || !is_installed(modules.back()) ||
        (is_second && last_clock_read_->work_left - work_left_ >= kWorkWorthTiming))
      return needs_launch(kTimedWork);
    last_clock_read_ = {modules.back(), work_left_};
  }

 private:
  struct ClockRead {
    std::string module;
    int work_left;
  };

  void needs_launch(const Need& need) override {
    if (cause_.kind == Need::Kind::kNothing) cause_ = need;
    recorder_.fail();
  }

  void set_recording(bool is_on) override { recorder_.set_recording(is_on); }

  void work_done() override {
    renew_watchdog();
    if (--work_left_ < 0) needs_launch("more work than a build may do");
    if (heap_is_too_large()) needs_launch("more memory than a snapshot should hold");
  }

  SubtreeRecorder& recorder_;
  int& work_left_;
  Need cause_ = Need::Kind::kNothing;
  std::optional<ClockRead> last_clock_read_;
};

class Subtrees {
 public:
  explicit Subtrees(const Assumptions& assumptions) : assumptions_(assumptions) { tracer_->unknowns().reopen(); }

  // False if there are no more.
  bool try_next() {
    const v8::HandleScope handles(isolate());
    const Value next = work_left_ > 0 ? call("beginNext") : Value(v8::Undefined(isolate()));
    if (next->IsUndefined()) return false;
    const auto plan = next.As<v8::Object>();
    const auto name = property<std::string>(plan, "name");
    Attempt attempt(assumptions_, tracer_, recorder_, work_left_);
    v8::Global<v8::Value> base;
    const int number = record(plan, attempt, base);
    if (property<Value>(plan, "isLazyValue")->IsTrue()) {
      // It is the same for every launch if it needed nothing of this one.
      const bool is_plain = call("endLazyValue")->IsTrue() && attempt.guards().empty();
      if (number != 0) is_plain ? recorder_.make_permanent() : recorder_.undo_last();
    } else if (number == 0) {
      const std::vector<std::string>& failed = recorder_.failed_modules();
      if (call("discard", failed)->IsTrue()) left_.push_back({failed.empty() ? name : failed.back(), attempt.cause()});
    } else {
      call("keep", number, encode_guards(std::array{std::vector(std::from_range, attempt.guards())}));
      if (!base.IsEmpty()) bases_.emplace_back(name, std::move(base)).second.SetWeak();
    }
    return true;
  }

  std::string finish() {
    recorder_.finish();
    if (!tracer_->unknowns().save({})) throw std::runtime_error("launch state lies in a sealed object");
    // What still holds the stand-in for its caller, as an error's stack does, has seen something that is not so.
    std::vector<std::string> misled;
    isolate()->LowMemoryNotification();
    NativeObjects::for_each(
        [](NativeObject& /*native*/) { throw std::runtime_error("a subtree has left a native object"); });
    for (const auto& [filename, base] : bases_) {
      if (!base.IsEmpty()) misled.push_back(filename);
    }
    for (const std::string& filename : misled) left_.push_back({filename, "the stack of the modules that load it"});
    return explain_subtrees(from_js<int>(call("finish", misled)), left_);
  }

  static Value call(std::string_view function, const auto&... arguments) {
    return call_stdlib("internal/snapshot/out_of_order", function, arguments...);
  }

 private:
  int record(v8::Local<v8::Object> plan, Attempt& attempt, v8::Global<v8::Value>& base) {
    const auto list = [&](std::string_view name) { return property<std::vector<Value>>(plan, name); };
    const SubtreeRecorder::Roles roles{list("caches"), list("unfilledArrays"), list("unordered")};
    const auto load = property<Value>(plan, "load");
    attempt_ = &attempt;
    Sandbox* outer = std::exchange(sandbox, &attempt);
    const int number = recorder_.record(roles, [&] {
      const Value result = call_js(load);
      if (result->IsFalse()) sandbox->needs_launch("an exception");
      if (result->IsFunction()) base.Reset(isolate(), result);
    });
    sandbox = outer;
    attempt_ = nullptr;
    return number;
  }

  const Assumptions& assumptions_;
  Attempt* attempt_ = nullptr;
  std::shared_ptr<Tracer> tracer_ = std::make_shared<Tracer>([this](Tracer::Event event) {
    if (attempt_ != nullptr) attempt_->on_traced(event);
  });
  SubtreeRecorder recorder_{*tracer_};
  int work_left_ = Attempt::kWorkOfAll;
  std::vector<std::pair<std::string, v8::Global<v8::Value>>> bases_;
  std::vector<LeftModule> left_;
};

}  // namespace

int count_loads(std::span<const std::string> notes) {
  const v8::HandleScope handles(isolate());
  return from_js<int>(call_stdlib("internal/snapshot/prepare", "countLoads", std::vector(std::from_range, notes)));
}

void add_adoption(StartProfile& profile) {
  FunctionSet all = all_functions();
  for (const char* script : {"node:internal/snapshot/adopt", "node:internal/snapshot/redo"})
    profile.functions[script] = std::move(all[script]);
}

std::string evaluate_out_of_order(std::span<const std::string> notes, const Assumptions& assumptions) {
  const v8::HandleScope handles(isolate());
  Subtrees::call("begin", std::vector(std::from_range, notes));
  Subtrees subtrees(assumptions);
  while (subtrees.try_next()) {
  }
  return subtrees.finish();
}

}  // namespace evpack
