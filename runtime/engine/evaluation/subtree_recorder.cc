#include "runtime/engine/evaluation/subtree_recorder.h"

#include <src/execution/frames-inl.h>
#include <src/execution/microtask-queue.h>
#include <src/objects/call-site-info-inl.h>
#include <src/objects/contexts-inl.h>
#include <src/objects/js-function-inl.h>

#include "runtime/binding/error.h"
#include "runtime/binding/native_objects.h"
#include "runtime/binding/sandbox.h"
#include "runtime/engine/bindings/resumption.h"
#include "runtime/engine/evaluation/builtin_uses.h"
#include "runtime/engine/evaluation/instruction_uses.h"
#include "runtime/engine/evaluation/stepper.h"
#include "runtime/engine/evaluation/unknown_places.h"

namespace evpack {

using namespace proof;

namespace {

constexpr std::string_view kUnrecordedScripts = "node:internal/snapshot/";
// Its frames stand for those of whoever will ask for the subtree.
constexpr std::string_view kOutermostScript = "node:internal/snapshot/plan_required";

std::string script_name_of(i::Tagged<i::SharedFunctionInfo> function) {
  return i::IsScript(function->script()) ? text_of(i::Cast<i::Script>(function->script())->name()) : "";
}

bool is_outermost_site(Any value) {
  if (!i::IsJSObject(*value)) return false;
  const auto site = i::JSReceiver::GetDataProperty(engine(), i::Cast<i::JSObject>(value),
                                                   engine()->factory()->call_site_info_symbol());
  return i::IsCallSiteInfo(*site) && i::IsJSFunction(i::Cast<i::CallSiteInfo>(*site)->function()) &&
         script_name_of(i::Cast<i::JSFunction>(i::Cast<i::CallSiteInfo>(*site)->function())->shared()) ==
             kOutermostScript;
}

}  // namespace

class SubtreeRecorder::Recorder final : Tracer::Observer {
 public:
  explicit Recorder(Tracer& tracer) : tracer_(tracer) {
    const i::HandleScope handles(engine());
    tracer_.stepper().intercept(bytecodes_with_uses());
    // RegExp.$1 and its like.
    last_match_ = keep(*engine()->regexp_last_match_info());
    engine()->native_context()->set_regexp_last_match_info(*i::RegExpMatchInfo::New(engine(), 0));
    Footprint common;
    for (const Any intrinsic : intrinsics()) note_implicit_uses(intrinsic, common);
    subtrees_.push_back(std::move(common).finish());
  }

  int record(const Roles& roles, const std::function<void()>& load) {
    const i::HandleScope handles(engine());
    earlier_unknowns_ = tracer_.unknowns().places().mark();
    has_failed_ = false;
    is_recording_ = true;
    failed_modules_.clear();
    natives_.clear();
    run(roles, load);
    subtrees_.push_back(std::move(*footprint_).finish());
    footprint_.reset();

    if (!std::ranges::all_of(subtrees_[kFactsOfIntrinsics].list, facts::holds))
      sandbox->needs_launch("a change to what builtins rely on");
    if (!has_failed_) refuse_living_natives();
    if (!has_failed_) return static_cast<int>(subtrees_.size()) - 1;
    undo_last();
    return 0;
  }

  void make_permanent() { subtrees_.pop_back(); }

  void undo_last() {
    subtrees_.back().undo_changes();
    subtrees_.pop_back();
    tracer_.unknowns().places().forget_since(earlier_unknowns_);
    drop_microtasks();
  }

  void finish() {
    const i::HandleScope handles(engine());
    calls_.reset();
    for (KeptFacts& facts : subtrees_ | std::views::reverse) facts.undo_changes();
    engine()->native_context()->set_regexp_last_match_info(*open<i::RegExpMatchInfo>(last_match_));
    std::vector<Any> lists;
    for (const KeptFacts& facts : subtrees_) {
      const auto list = facts::make_list(facts.list);
      tracer_.unknowns().places().add_list(*list);
      lists.push_back(list);
    }
    lists.push_back(hold(engine()->heap()->weak_refs_keep_during_job()));
    isolate()->ClearKeptObjects();
    if (subtrees_.size() > 1) save_list(kFactsSlot, lists);
    subtrees_.clear();
  }

  bool has_failed_ = false;
  bool is_recording_ = true;
  std::vector<std::string> failed_modules_;

 private:
  void run(const Roles& roles, const std::function<void()>& load) {
    Footprint& footprint = footprint_.emplace();
    for (const auto cache : roles.caches) footprint.mark_cache(v8::Utils::OpenHandle(*cache));
    for (const auto array : roles.unfilled_arrays) footprint.mark_unfilled(v8::Utils::OpenHandle(*array));
    for (const auto table : roles.unordered) footprint.mark_unordered(v8::Utils::OpenHandle(*table));
    for (const Any intrinsic : intrinsics()) footprint.mark_intrinsic(intrinsic);
    tracer_.set_observer(this);
    is_running_ = true;
    const v8::TryCatch ended(isolate());
    try {
      load();
      if (engine()->default_microtask_queue()->size() > 0) sandbox->needs_launch("a promise job");
    } catch (const PendingException&) {
      if (!ended.HasTerminated()) sandbox->needs_launch("an exception");
    }
    isolate()->CancelTerminateExecution();
    is_running_ = false;
    tracer_.set_observer(nullptr);
  }

  bool is_recorded(i::Tagged<i::SharedFunctionInfo> function) {
    const auto [entry, is_first] = recorded_scripts_.try_emplace(i::Cast<i::Script>(function->script())->id());
    if (is_first) entry->second = !script_name_of(function).starts_with(kUnrecordedScripts);
    return entry->second;
  }

  bool is_caller_recorded() {
    i::JavaScriptStackFrameIterator stack(engine());
    while (!stack.done() && !stack.frame()->is_interpreted()) stack.Advance();
    return !stack.done() && is_recorded(stack.frame()->function()->shared());
  }

  bool may_go_on() override {
    if (engine()->default_microtask_queue()->size() > 0) sandbox->needs_launch("a promise job");
    if (std::exchange(may_have_made_native_, false)) note_natives();
    if (has_failed_ && failed_modules_.empty()) failed_modules_ = running_modules();
    return !has_failed_;
  }

  void before(const Step& step) override {
    const Instruction& instruction = step.instruction;
    if (instruction.frame().address() >= result_reader_) result_reader_ = 0;
    if (has_failed_ || !is_recording_ || !is_recorded(instruction.function())) return;
    if (instruction.bytecode() == Bytecode::kReturn && result_reader_ != 0)
      footprint_->use_whole(step.accumulator, Footprint::kAnyDepth);
    note_uses(instruction, step.accumulator, *footprint_);
  }

  bool before(const BuiltinCall& call) {
    if (!is_running_) return true;
    if (has_failed_ || !is_recording_ || !(call.function->IsApiFunction() || is_caller_recorded())) return may_go_on();
    if (reads_results(call)) result_reader_ = std::max(result_reader_, call.frame);
    if (is_outermost_site(call.receiver())) sandbox->needs_launch("the stack of the modules that load it");
    note_uses(call, *footprint_);
    const bool goes_on = may_go_on();
    may_have_made_native_ = call.function->IsApiFunction();
    return goes_on;
  }

  void note_natives() {
    NativeObjects::for_each([&](const NativeObject& native) {
      if (!natives_.contains(&native)) natives_.emplace(&native, running_modules());
    });
  }

  // No snapshot can hold one.
  void refuse_living_natives() {
    if (natives_.empty()) return;
    engine()->heap()->CollectAllGarbage(i::GCFlag::kNoFlags, i::GarbageCollectionReason::kTesting);
    NativeObjects::for_each([&](const NativeObject& native) {
      if (!has_failed_) failed_modules_ = natives_[&native];
      sandbox->needs_launch("an object of the runtime's");
    });
  }

  Tracer& tracer_;
  std::optional<BuiltinCalls> calls_{std::in_place, [this](const BuiltinCall& call) { return before(call); }};
  std::optional<Footprint> footprint_;
  std::vector<KeptFacts> subtrees_;
  UnknownPlaces::Mark earlier_unknowns_{};
  v8::Global<v8::Data> last_match_;
  absl::flat_hash_map<int, bool> recorded_scripts_;
  absl::flat_hash_map<const NativeObject*, std::vector<std::string>> natives_;  // With the modules that made each.
  i::Address result_reader_ = 0;  // The frame of a builtin that looks into what its callbacks return.
  bool is_running_ = false;
  bool may_have_made_native_ = false;
};

SubtreeRecorder::SubtreeRecorder(Tracer& tracer) : recorder_(std::make_unique<Recorder>(tracer)) {}
SubtreeRecorder::~SubtreeRecorder() = default;

int SubtreeRecorder::record(const Roles& roles, const std::function<void()>& load) {
  return recorder_->record(roles, load);
}

void SubtreeRecorder::make_permanent() { recorder_->make_permanent(); }
void SubtreeRecorder::undo_last() { recorder_->undo_last(); }
void SubtreeRecorder::set_recording(bool is_on) { recorder_->is_recording_ = is_on; }
void SubtreeRecorder::fail() { recorder_->has_failed_ = true; }
const std::vector<std::string>& SubtreeRecorder::failed_modules() const { return recorder_->failed_modules_; }
void SubtreeRecorder::finish() { recorder_->finish(); }

std::vector<std::string> running_modules() {
  std::vector<std::string> modules;
  for (i::JavaScriptStackFrameIterator stack(engine()); !stack.done(); stack.Advance()) {
    const auto function = stack.frame()->function()->shared();
    const bool is_module = function->is_wrapped() || i::IsModule(function->kind());
    if (is_module && !script_name_of(function).starts_with("node:")) modules.push_back(script_name_of(function));
  }
  std::ranges::reverse(modules);
  return modules;
}

}  // namespace evpack
