#include "packer/snapshot/variants.h"

#include <algorithm>
#include <format>

#include "packer/snapshot/child.h"
#include "packer/snapshot/compiling_ahead.h"
#include "packer/snapshot/entry_at_build.h"
#include "packer/snapshot/evaluation.h"
#include "packer/snapshot/explain.h"
#include "packer/snapshot/fields.h"
#include "packer/snapshot/heap_builder.h"
#include "packer/snapshot/likely_launches.h"
#include "packer/snapshot/no_launch_state.h"
#include "packer/snapshot/out_of_order.h"
#include "packer/snapshot/preparation.h"
#include "packer/snapshot/recorded_profile.h"
#include "packer/snapshot/rehearsal.h"
#include "packer/snapshot/script_calls.h"
#include "packer/snapshot/worker_snapshots.h"
#include "runtime/core/options.h"
#include "runtime/core/snapshot.h"
#include "runtime/engine/evaluation/recompilation.h"
#include "runtime/fs/file_uses.h"

namespace evpack {
namespace {

// Evaluating this many out of order is worth a snapshot of its own.
constexpr int kManyModules = 50;

class Maker {
 public:
  explicit Maker(const SnapshotOptions& options) : options_(options), heap_(watcher_) {
    Env::current().state<LaunchArguments>() = packed_options();
  }

  // What a launch does before the entry runs. True if that has linked a graph of ES modules.
  bool begin_program(Preparation preparation) {
    const v8::HandleScope handles(isolate());
    has_begun_ = true;
    call_stdlib("internal/snapshot/prepare", "applyOptions");
    // Otherwise the launch has work to do first, such as a preload whose hooks must see each import.
    return preparation == Preparation::kEvaluate &&
           call_stdlib("internal/snapshot/prepare", "linkEntry", entry_path())->IsTrue();
  }

  // Before the program begins.
  std::unique_ptr<WorkerSnapshots> await_workers() { return std::make_unique<WorkerSnapshots>(heap_, watcher_); }

  // Runs no app code.
  std::string from_analysis() {
    call_stdlib("internal/snapshot/prepare", "prepareListed", options_.builtin_modules, options_.startup_modules);
    return save({});
  }

  Variant compiled_only(const Assumptions& assumptions) { return rehearse_and_save({}, assumptions); }

  std::string entry_run_at_build(const Assumptions& assumptions) {
    run_entry_at_build(assumptions);
    return rehearse_and_save({}, assumptions).snapshot;
  }

  Variant evaluated(Evaluation& evaluation, const Stop& stop) {
    return rehearse_and_save({stop, std::vector(std::from_range, evaluation.guards()), evaluation.finished_modules()},
                             evaluation.assumptions_afterwards());
  }

 private:
  Variant rehearse_and_save(Variant variant, Assumptions assumptions) {
    sandbox = &watcher_;
    call_js(Env::current().hook("beforeSnapshot"));
    if (options_.check_bytecode) std::ignore = Child([] { return check_recompilation(), ""; }).result();
    discard_bytecode();
    // What is shipped as one file is more often deployed than developed.
    if (!std::ranges::contains(variant.guards, node_env_is_unset()))
      assumptions.variables.emplace("NODE_ENV", "production");
    std::optional<StartProfile> profile = rehearse({options_, hints_, assumptions, !has_begun_});
    if (!profile) {
      variant.snapshot = from_analysis();
      return variant;
    }
    variant.launch_work = explain_launch_work(profile->functions) + explain_failure(profile->failure);
    const int loads = count_loads(profile->notes);
    variant.loads_many_modules = loads >= kManyModules;
    variant.starts_itself = !profile->children.empty();
    variant.worker_starts = worker_starts_in(profile->notes);
    add_recorded(recorded_, *profile);
    prepare_noted_modules(*profile);
    if (!variant.stop.steps.empty() && loads > 0) {
      // In a process of its own, so that the rest is not lost if the heap cannot be saved afterwards.
      Child further([&] {
        variant.launch_work += evaluate_out_of_order(profile->notes, assumptions);
        forget_past_calls();
        add_adoption(*profile);
        variant.snapshot = save(*profile);
        return variant.encode();
      });
      if (const std::optional<std::string> result = further.result()) return Variant::decode(*result);
    }
    variant.snapshot = save(*profile);
    return variant;
  }

  std::string save(const StartProfile& profile) {
    compile_rehearsed_functions(profile);
    watcher_.throw_if_used();
    return heap_.finish(profile.patterns);
  }

  const SnapshotOptions& options_;
  NoLaunchState watcher_;
  HeapBuilder heap_;
  const LaunchHints hints_ = options_.evaluate ? hints_from_own_code() : LaunchHints();
  const FunctionSet recorded_ =
      options_.recorded_profile.empty() ? FunctionSet() : parse_recorded_profile(options_.recorded_profile);
  bool has_begun_ = false;
};

std::vector<Variant> evaluated_variants(Maker& maker, const Assumptions& baseline, const Standby* fallback,
                                        Snapshots& report) {
  std::vector<Variant> variants;
  for (Variant& variant : evaluate_likely_launches(baseline, std::bind_front(&Maker::evaluated, &maker), fallback)) {
    if (std::ranges::contains(variants, variant.guards, &Variant::guards)) continue;
    report.explanation +=
        explain_variant(variant.stop, variant.guards, variant.finished_modules, !variant.snapshot.empty()) +
        variant.launch_work;
    if (!variant.snapshot.empty()) variants.push_back(std::move(variant));
  }
  // A launch takes the first that suits it.
  std::ranges::stable_sort(variants, std::greater(), &Variant::finished_modules);
  return variants;
}

// The evaluated variants, and last one that is only compiled.
std::vector<Variant> run_ahead(Maker& maker, Preparation preparation, const Assumptions& baseline, Snapshots& report) {
  const auto compile = [&] { return maker.compiled_only(baseline).encode(); };
  Standby compiled(compile);
  const bool is_linked = maker.begin_program(preparation);
  std::vector<Variant> variants;
  if (preparation == Preparation::kEvaluate) variants = evaluated_variants(maker, baseline, &compiled, report);
  const auto add_compiled = [&](const std::optional<std::string>& result, bool has_begun) {
    std::optional<Variant> variant = result.transform(Variant::decode);
    if (!variant) return;
    if (variants.empty()) report.explanation += variant->launch_work;
    variant->has_begun = has_begun;
    variants.push_back(*std::move(variant));
  };
  // If every launch takes it, it is better linked.
  if (variants.empty() && is_linked) add_compiled(confined_child(compile).result(), true);
  const bool is_wanted =
      std::ranges::none_of(variants, [](const Variant& variant) { return suits_all_launches(variant.guards); }) ||
      std::ranges::any_of(variants, &Variant::starts_itself);
  if (is_wanted) compiled.call();
  if (const std::optional<std::string> result = compiled.result(); is_wanted) add_compiled(result, false);
  const auto is_only_compiled = [](const Variant& variant) { return variant.stop.steps.empty(); };
  if (preparation == Preparation::kEvaluate && !variants.empty() && is_only_compiled(variants[0]) &&
      variants[0].loads_many_modules) {
    // The program stops at once, but what it goes on to load can be evaluated out of order.
    Snapshots second_report;
    std::vector<Variant> stopped = evaluated_variants(maker, baseline, nullptr, second_report);
    if (stopped.empty()) return variants;
    report.explanation = second_report.explanation;
    if (!variants.back().has_begun) stopped.push_back(std::move(variants.back()));
    return stopped;
  }
  return variants;
}

}  // namespace

Snapshots make_variants(const SnapshotOptions& options) {
  fs::start_noting_file_uses();
  Snapshots result;
  const auto [preparation, limiting_option] = preparation_for(packed_options());
  if (preparation != Preparation::kEvaluate && !options.snapshot_entry)
    result.explanation =
        std::format("No modules were evaluated ahead, because {} acts before them.\n", limiting_option);
  if (preparation == Preparation::kNothing && !options.snapshot_entry) {
    result.sections = no_app_snapshots().sections;
    return result;
  }
  Maker maker(options);
  const Assumptions baseline{.variables = {std::from_range, options.expected_environment}};
  const bool can_confine = options.evaluate && confined_child([] { return ""; }).result().has_value();
  if (options.evaluate && !can_confine)
    result.notes.emplace_back("no app code was run ahead, because this system has no seccomp");

  const auto workers = can_confine && options.uses_workers ? maker.await_workers() : nullptr;
  std::vector<Variant> variants;
  if (options.snapshot_entry) {
    if (!can_confine)
      throw std::runtime_error("--snapshot-entry runs app code, which needs seccomp and no --no-evaluate");
    maker.begin_program(preparation);
    variants.push_back(
        {.snapshot = confined_child([&] { return maker.entry_run_at_build(baseline); }).result_or_throw()});
  } else {
    if (can_confine)
      variants = run_ahead(maker, preparation, baseline, result);
    else
      maker.begin_program(preparation);
    if (variants.empty())
      variants.push_back({.snapshot = Child([&] { return maker.from_analysis(); }).result_or_throw()});
  }

  if (result.explanation.empty()) result.explanation = "No modules were evaluated ahead; they are compiled only.\n";
  if (workers) workers->add_to(result, options.worker_starts, variants);

  std::vector<std::vector<Guard>> guards;
  for (Variant& variant : variants) {
    const std::string name = std::string(section::kAppSnapshots) + std::to_string(guards.size());
    std::vector<std::string> parts = split_fields(variant.snapshot);
    result.sections.push_back(precompressed(name, std::move(parts[0])));
    result.sections.push_back(precompressed(pages_section_of(name), std::move(parts[1])));
    guards.push_back(variant.guards);
    std::erase_if(variant.guards, std::mem_fn(&Guard::is_about_files));
    if (!variant.guards.empty()) result.guards.push_back(describe_guards(variant.guards));
    if (options.snapshot_entry) continue;
    guards.back().push_back({variant.has_begun ? Guard::Kind::kNoAddedOptions : Guard::Kind::kOptionsActAtStart});
    guards.back().push_back({Guard::Kind::kNotedFilesAsBuilt});
  }
  result.sections.push_back({std::string(section::kGuards), encode_guards(guards)});
  result.sections.push_back({std::string(fs::kUsedFilesSection), fs::encode_used_files()});
  if (std::string absent = fs::encode_absent_files(); !absent.empty())
    result.sections.push_back({std::string(fs::kAbsentFilesSection), std::move(absent)});
  return result;
}

}  // namespace evpack
