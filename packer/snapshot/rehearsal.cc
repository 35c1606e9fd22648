#include "packer/snapshot/rehearsal.h"

#include <absl/strings/str_split.h>

#include <list>

#include "packer/snapshot/child.h"
#include "packer/snapshot/confinement.h"
#include "packer/snapshot/heap_builder.h"
#include "packer/snapshot/script_calls.h"
#include "runtime/binding/callback.h"
#include "runtime/binding/sandbox.h"
#include "runtime/core/options.h"
#include "runtime/engine/evaluation/continuations.h"
#include "runtime/engine/evaluation/recompilation.h"
#include "runtime/resolve/json_tree.h"

namespace evpack {
namespace {

// In units of 64 KB of bytecode run: about a second.
constexpr int kWorkBudget = 6000;
constexpr uint32_t kMostRefusals = 200'000;
constexpr int kMostTurns = 2000;
// Immediates may follow one another, and do not say so.
constexpr int kMostIdleTurns = 8;
constexpr int kMostSkippedWaits = 16;
constexpr size_t kMostChildren = 4;
// Their time is all start-up.
constexpr const char* kQuickCommands[] = {"--version", "--help"};

class Rehearsal final : public Sandbox {
 public:
  Rehearsal(const RehearsalPlan& plan, const Scenario& scenario)
      : plan_(plan), scenario_(scenario), variables_(scenario.variables) {
    // As in internal/snapshot/stand_in_machine.
    variables_.emplace("HOME", "/home/user");
  }

  [[noreturn]] void run() {
    sandbox = this;
    renew_watchdog();
    discard_line_tables();
    auto& launch = Env::current().state<LaunchArguments>();
    launch.arguments = scenario_.arguments;
    // The file is on the launch's disk, and the start would end for want of it.
    std::erase_if(launch.options, [](const NodeOption& option) { return option.name.starts_with("--env-file"); });
    call_stdlib("internal/snapshot/rehearse", "watch", plan_.options.startup_modules, plan_.hints.routes);

    if (const auto redo = Env::current().hook("redoReads"); redo->IsFunction()) call_js(redo);
    call_hook("start", "main");
    run_until_idle();
    for (int skipped = 0; skipped < kMostSkippedWaits && skip_waits(); skipped++) run_until_idle();
    for (const char* hook : {"loopEmpty", "finish", "leave"}) call_hook(hook);
    finish();
  }

 private:
  static bool call_hook(std::string_view name, auto... values) {
    const CallbackScope scope;
    const auto function = Env::current().hook(name);
    if (!function->IsFunction()) return false;
    const auto result = Callback(function.As<v8::Function>()).call(values...);
    return !result.IsEmpty() && result->IsTrue();
  }

  void run_until_idle() {
    for (int idle_turns = 0; turns_++ < kMostTurns && idle_turns < kMostIdleTurns;) {
      call_hook("runImmediates");
      idle_turns = call_hook("rehearseTurn", Env::current().hook("runTimers")) ? 0 : idle_turns + 1;
    }
  }

  // A service listens only once its database has answered. False if the app's own code waits for nothing more.
  bool skip_waits() {
    if (!call_hook("rehearsalIsWaiting")) return false;
    const std::vector<v8::Local<v8::Value>> continuations = take_continuations(is_own_script);
    has_skipped_wait_ |= !continuations.empty();
    for (const auto continuation : continuations) call_hook("rehearseAnswer", continuation);
    return !continuations.empty();
  }

  [[noreturn]] void finish() {
    profile_.patterns = patterns_.report();
    profile_.functions = compiled_functions();
    profile_.located = located_functions();
    if (plan_.options.check_bytecode) check_recompilation();
    Child::finish(profile_.encode());
  }

  void needs_launch(const Need& /*need*/) override {
    if (++refusals_ > kMostRefusals) finish();
  }
  void engine_needs_launch(const Need& /*need*/) override { refusals_++; }

  void work_done() override {
    renew_watchdog();
    if (++work_ > kWorkBudget || heap_is_too_large()) finish();
  }

  void exit() override { finish(); }

  std::optional<std::string> variable(std::string_view name) override {
    needs_launch({Need::Kind::kVariable, name});
    if (const auto found = variables_.find(name); found != variables_.end()) return found->second;
    // One such as PORT has a default.
    profile_.lacked_setting |= name.contains('_') && plan_.hints.settings.contains(name);
    return std::nullopt;
  }

  std::vector<std::string> variable_names() override {
    Sandbox::variable_names();
    return {std::from_range, variables_ | std::views::keys};
  }

  void set_variable(const std::string& name, const std::optional<std::string>& value) override {
    needs_launch("a change to process.env");
    variables_.erase(name);
    if (value) variables_.emplace(name, *value);
  }

  void note_child(const std::vector<std::string>& words, const std::vector<std::string>& environment) override {
    const auto script = std::ranges::find_if(words, [](const auto& word) { return word.starts_with(kVirtualRoot); });
    const auto runs_it = [&](const Scenario& child) { return child.arguments[0] == *script; };
    std::vector<Scenario>& children = profile_.children;
    if (script == words.end() || children.size() == kMostChildren || std::ranges::any_of(children, runs_it)) return;
    Scenario& child = children.emplace_back(std::vector(script, words.end()));
    for (const std::string& pair : environment)
      child.variables.insert(std::pair<std::string, std::string>(absl::StrSplit(pair, absl::MaxSplits('=', 1))));
  }

  // After a made-up answer, a failure says nothing of the app.
  void note_failure(std::string_view text) override {
    if (profile_.failure.empty() && !has_skipped_wait_) profile_.failure = text;
  }

  bool is_terminal(int descriptor) override {
    return Sandbox::is_terminal(descriptor) || plan_.assumptions.has_terminal;
  }
  // What is kept of a rehearsal is done again, and noted then.
  bool answers_for_file(std::string_view /*name*/, FileRead /*read*/) override { return true; }
  void note(std::string_view text) override { profile_.notes.emplace_back(text); }
  void note_lazy(std::string_view name) override {
    note(Json::array(std::array{std::string_view("lazy"), name}).to_text());
  }
  uint32_t refusal_count() const override { return refusals_; }

  const RehearsalPlan& plan_;
  const Scenario& scenario_;
  Assumptions::Variables variables_;
  PatternWatch patterns_;
  StartProfile profile_;
  uint32_t refusals_ = 0;
  int work_ = 0;
  int turns_ = 0;
  bool has_skipped_wait_ = false;
};

class Rehearsals {
 public:
  explicit Rehearsals(const RehearsalPlan& plan) : plan_(plan) {}

  void start(const Scenario& scenario) {
    running_.emplace_back([&]() -> std::string { Rehearsal(plan_, scenario).run(); });
  }

  // That of the earliest one that is left.
  std::optional<StartProfile> next() {
    const std::optional<std::string> result = running_.front().result();
    running_.pop_front();
    return result.transform(StartProfile::decode);
  }

  void add_rest_to(StartProfile& profile) {
    while (!running_.empty()) profile.add(next().value_or({}));
  }

 private:
  const RehearsalPlan& plan_;
  std::list<Child> running_;
};

}  // namespace

std::optional<StartProfile> rehearse(const RehearsalPlan& plan) {
  Scenario usual{{entry_path()}, plan.assumptions.variables};
  usual.arguments.append_range(plan.options.warmup_arguments);
  Rehearsals rehearsals(plan);
  rehearsals.start(usual);
  if (plan.hints.is_command) {
    for (const char* argument : kQuickCommands) rehearsals.start({{entry_path(), argument}, usual.variables});
  }
  std::optional<StartProfile> profile = rehearsals.next();
  if (!profile) return std::nullopt;
  rehearsals.add_rest_to(*profile);

  if (profile->lacked_setting) {
    usual.variables.insert_range(plan.hints.settings);
    rehearsals.start(usual);
    if (std::optional<StartProfile> configured = rehearsals.next()) {
      configured->add(*profile);
      if (configured->children.empty()) configured->children = profile->children;
      profile = std::move(configured);
    }
  }
  if (plan.includes_children) {
    for (const Scenario& child : profile->children) rehearsals.start(child);
    rehearsals.add_rest_to(*profile);
  }
  return profile;
}

}  // namespace evpack
