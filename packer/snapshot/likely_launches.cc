#include "packer/snapshot/likely_launches.h"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "packer/snapshot/checkpoint.h"
#include "packer/snapshot/confinement.h"
#include "packer/snapshot/fields.h"
#include "packer/snapshot/likely_variables.h"
#include "packer/snapshot/memory_file.h"
#include "runtime/binding/env.h"
#include "runtime/engine/evaluation/heap_surgery.h"

namespace evpack {
namespace {

enum Launch : RunNumber { kBaseline, kOnTerminal, kProduction, kProductionOnTerminal, kService, kLaunchCount };

constexpr int kMostAttempts = 4;

// Work is measured by what it allocates, which no clock affects. This much takes about as long as a checkpoint.
constexpr size_t kLeastWorkToKeep = 512 << 10;

// How far the work for one launch has come. Each of its runs reads that, and leaves it for the next.
struct Headway {
  enum class Stage : uint8_t { kUnwanted, kToProbe, kToEvaluate, kDone };

  Stage stage = Stage::kUnwanted;
  int attempts = 0;
  bool may_add_both = false;  // Its probe decides whether kProductionOnTerminal is wanted.
  Variant variant;

  void write_to(const MemoryFile& file) const {
    const int numbers[] = {std::to_underlying(stage), attempts, may_add_both ? 1 : 0};
    lseek(file, 0, SEEK_SET);
    write_whole(file, join_fields({join_numbers(numbers), variant.encode()}));
  }

  static Headway read_from(const MemoryFile& file) {
    std::string_view rest = map_whole(file);
    if (rest.empty()) return {};
    const std::vector<int> numbers = split_numbers(take_field(rest));
    return {static_cast<Stage>(numbers[0]), numbers[1], numbers[2] != 0, Variant::decode(take_field(rest))};
  }
};
using enum Headway::Stage;

bool is_about_terminal(const Guard& guard) {
  return guard.kind == Guard::Kind::kIsTerminal || guard.kind == Guard::Kind::kIsNotTerminal;
}

// A change to any other variable leaves the launch as it is.
bool is_about_node_env(const Guard& guard) {
  const std::string name = node_env_is_unset().subject;
  if (guard.kind == Guard::Kind::kNoVariableStartsWith) return name.starts_with(guard.subject);
  return guard.kind == Guard::Kind::kVariableUnset && guard.subject == name;
}

class Launches {
 public:
  Launches(const Assumptions& baseline, const SaveVariant& save, const Standby* fallback)
      : baseline_(baseline), save_(save), fallback_(fallback) {}

  std::vector<Variant> evaluate() {
    Headway{kToProbe}.write_to(files_[kBaseline]);
    std::ignore = confined_child([this]() -> std::string { run(); }).result();
    std::vector<Variant> variants;
    for (const MemoryFile& file : files_) {
      Headway headway = Headway::read_from(file);
      if (headway.stage == kToProbe && variants.empty()) break;
      if (headway.stage == kDone) variants.push_back(std::move(headway.variant));
      if (headway.stage == kToProbe || headway.stage == kToEvaluate)
        variants.push_back({{.cause = "something that a snapshot cannot hold"}});
    }
    return variants;
  }

 private:
  [[noreturn]] void run() {
    const std::function<void(std::string_view)> on_stop = [this](std::string_view found) {
      report(Variant::decode(found));
    };
    Child::redirect_finish(on_stop);
    Evaluation evaluation(baseline_);
    take_up(leave_checkpoint(kBaseline, [](RunNumber /*launch*/) { return true; }), evaluation);
    work_at_start_ = work_at_checkpoint_ = bytes_allocated();
    std::optional<Stop> earlier;
    {
      const v8::HandleScope handles(isolate());
      earlier = evaluation.run_to_stop([&](size_t depth) {
        consider_fallback(evaluation.guards());
        consider_checkpoint(evaluation, depth);
      });
    }
    report(earlier ? Variant{*earlier} : save_(evaluation, headway_.variant.stop));
  }

  Assumptions assumptions_for(RunNumber launch) const {
    Assumptions assumptions = baseline_;
    assumptions.has_terminal = launch == kOnTerminal || launch == kProductionOnTerminal;
    assumptions.is_service = launch == kService;
    if (launch >= kProduction) assumptions.variables.emplace(node_env_is_unset().subject, "production");
    return assumptions;
  }

  void take_up(RunNumber launch, Evaluation& evaluation) {
    launch_ = launch;
    headway_ = Headway::read_from(files_[launch]);
    evaluation.assume(assumptions_for(launch));
    if (headway_.stage == kToEvaluate)
      evaluation.aim_at(headway_.variant.stop);
    else
      renew_watchdog();
  }

  void consider_fallback(const auto& guards) {
    if (fallback_ == nullptr || has_called_fallback_ || suits_all_launches(guards)) return;
    fallback_->call();
    has_called_fallback_ = true;
  }

  // Most stops, and most reads that launches differ in, follow the entry's imports.
  void consider_checkpoint(Evaluation& evaluation, size_t depth) {
    const size_t work = bytes_allocated();
    const size_t worth_keeping = std::max(kLeastWorkToKeep, (work - work_at_start_) / 8) * (depth == 1 ? 1 : 4);
    if (work < work_at_checkpoint_ + worth_keeping) return;
    work_at_checkpoint_ = work;
    const bool can_aim = evaluation.can_aim();
    const auto can_start = [&](RunNumber launch) {
      const Headway wanted = Headway::read_from(files_[launch]);
      const bool is_before_stop = wanted.stage == kToProbe || (can_aim && evaluation.is_before(wanted.variant.stop));
      return is_before_stop && would_have_come_here(launch, evaluation.guards());
    };
    take_up(leave_checkpoint(launch_, can_start), evaluation);
  }

  bool would_have_come_here(RunNumber launch, const std::set<Guard>& guards) const {
    const Assumptions own = assumptions_for(launch_);
    const Assumptions other = assumptions_for(launch);
    return own.is_service == other.is_service &&
           (own.has_terminal == other.has_terminal || std::ranges::none_of(guards, is_about_terminal)) &&
           (own.variables == other.variables || std::ranges::none_of(guards, is_about_node_env));
  }

  [[noreturn]] void report(Variant variant) {
    consider_fallback(variant.guards);
    if (headway_.stage == kToProbe) add_other_launches(variant);
    const bool is_worth_it = fallback_ == nullptr ? !variant.stop.steps.empty() : variant.stop.evaluates_anything();
    const bool goes_on = variant.snapshot.empty() && is_worth_it && headway_.attempts < kMostAttempts;
    Headway{goes_on ? kToEvaluate : kDone, headway_.attempts + 1, false, std::move(variant)}.write_to(files_[launch_]);
    if (goes_on) request_run(launch_);
    _exit(0);
  }

  void add_other_launches(const Variant& seen) const {
    const auto add = [this](Launch launch, bool may_add_both = false) {
      Headway{.stage = kToProbe, .may_add_both = may_add_both}.write_to(files_[launch]);
      request_run(launch);
    };
    const bool reads_node_env = std::ranges::contains(seen.guards, node_env_is_unset());
    const bool reads_terminal = std::ranges::any_of(seen.guards, is_about_terminal);
    if (headway_.may_add_both && (launch_ == kOnTerminal ? reads_node_env : reads_terminal)) add(kProductionOnTerminal);
    if (launch_ != kBaseline) return;
    // As a rule packages look for a terminal first, so that probe has the most to share.
    if (reads_terminal) add(kOnTerminal, reads_node_env);
    if (reads_node_env) add(kProduction, !reads_terminal);
    if (seen.stop.cause.kind == Need::Kind::kVariable && describes_terminal(seen.stop.cause.subject)) add(kService);
  }

  const Assumptions& baseline_;
  const SaveVariant& save_;
  const Standby* fallback_;
  std::array<MemoryFile, kLaunchCount> files_;

  // The rest is of the run in this process.
  RunNumber launch_ = kBaseline;
  Headway headway_;
  bool has_called_fallback_ = false;
  size_t work_at_start_ = 0;
  size_t work_at_checkpoint_ = 0;
};

}  // namespace

std::vector<Variant> evaluate_likely_launches(const Assumptions& baseline, const SaveVariant& save,
                                              const Standby* fallback) {
  return Launches(baseline, save, fallback).evaluate();
}

}  // namespace evpack
