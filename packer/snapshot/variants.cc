#include "packer/snapshot/variants.h"

#include <algorithm>
#include <format>
#include <list>

#include "packer/snapshot/child.h"
#include "packer/snapshot/confinement.h"
#include "packer/snapshot/entry_at_build.h"
#include "packer/snapshot/evaluation.h"
#include "packer/snapshot/explain.h"
#include "packer/snapshot/fields.h"
#include "packer/snapshot/heap_builder.h"
#include "packer/snapshot/likely_variables.h"
#include "packer/snapshot/no_launch_state.h"
#include "packer/snapshot/out_of_order.h"
#include "packer/snapshot/preparation.h"
#include "packer/snapshot/recorded_profile.h"
#include "packer/snapshot/rehearsal.h"
#include "packer/snapshot/script_calls.h"
#include "runtime/core/options.h"
#include "runtime/core/snapshot.h"
#include "runtime/engine/evaluation/recompilation.h"
#include "runtime/fs/file_uses.h"

namespace evpack {
namespace {

constexpr int kMostAttempts = 4;

Guard node_env_is_unset() { return {Guard::Kind::kVariableUnset, "NODE_ENV"}; }

// What a child reports: a snapshot, or only a Stop.
struct Variant {
  Stop stop;
  std::vector<Guard> guards;
  int finished_modules = 0;
  std::string launch_work;  // For --explain.
  std::string snapshot;
  bool starts_itself = false;  // As a child process, with one of the app's scripts.
  bool has_begun = true;       // The options are applied and the imports linked, which a preload would have to see.

  std::string encode() const {
    return join_fields({stop.encode(), encode_guards(std::array{guards}), std::to_string(finished_modules), launch_work,
                        snapshot, starts_itself ? "yes" : ""});
  }

  static std::optional<Variant> decode(const std::optional<std::string>& encoded) {
    if (!encoded) return std::nullopt;
    std::vector<std::string> fields = split_fields(*encoded);
    // A probe gives only the first two.
    fields.resize(6);
    return Variant{
        Stop::decode(fields[0]), decode_guards(fields[1])[0], fields[2].empty() ? 0 : std::stoi(fields[2]), fields[3],
        std::move(fields[4]),    !fields[5].empty()};
  }

  bool reads(auto matches) const { return std::ranges::any_of(guards, matches); }
};

// What a probe saw, with the launch that it saw it for. Only that launch may be evaluated to its Stop, because the
// probe alone is told when code looks into process.argv.
struct Probed {
  Assumptions assumptions;
  std::optional<Variant> seen;  // Nothing if it crashed.
};

// The first step is before the entry's first statement.
bool evaluates_anything(const Stop& stop) { return !stop.steps.empty() && (stop.steps.back() > 1 || stop.offset != 0); }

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

  static Probed probe(const Assumptions& assumptions) {
    return {assumptions, Variant::decode(confined([&]() -> std::string { Evaluation(assumptions).probe(); }).result())};
  }

  // Nothing if it crashed. Without a snapshot if there is nothing to evaluate.
  std::optional<Variant> evaluated(const Probed& probed) {
    const Assumptions& assumptions = probed.assumptions;
    std::optional<Variant> attempt = probed.seen;
    for (int count = 0; count < kMostAttempts && attempt && attempt->snapshot.empty(); count++) {
      if (!evaluates_anything(attempt->stop) && (attempt->stop.steps.empty() || options_.startup_modules.size() < 20)) break;
      attempt = Variant::decode(confined([&] { return evaluate_to(attempt->stop, assumptions).encode(); }).result());
    }
    return attempt;
  }

  static Child confined(const std::function<std::string()>& compute) {
    return Child([&] {
      if (!confine_process()) throw std::runtime_error("seccomp is not available");
      return compute();
    });
  }

 private:
  Variant evaluate_to(const Stop& stop, const Assumptions& assumptions) {
    Evaluation evaluation(assumptions);
    {
      const v8::HandleScope handles(isolate());
      if (const std::optional<Stop> earlier = evaluation.run_to(stop)) return {*earlier};
    }
    return rehearse_and_save({stop, std::vector(std::from_range, evaluation.guards()), evaluation.finished_modules()},
                             evaluation.assumptions_afterwards());
  }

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
    variant.starts_itself = !profile->children.empty();
    if (!options_.recorded_profile.empty()) add_recorded(parse_recorded_profile(options_.recorded_profile), *profile);
    {
      const v8::HandleScope handles(isolate());
      // Modules are loaded first, so that the bytecode of that is dropped again.
      call_stdlib("internal/snapshot/prepare", "initializeNoted", profile->notes);
      discard_bytecode();
      call_stdlib("internal/snapshot/prepare", "compileNoted", profile->notes);
    }
    if (!variant.stop.steps.empty()) {
      variant.launch_work += evaluate_out_of_order(profile->notes, assumptions);
      forget_past_calls();
    }
    variant.snapshot = save(*profile);
    return variant;
  }

  std::string save(const StartProfile& profile) {
    {
      const v8::HandleScope handles(isolate());
      call_stdlib("internal/snapshot/prepare", "leave");
    }
    compile_functions(profile.functions);
    prepare_positions(profile.located);
    watcher_.throw_if_used();
    return heap_.finish(profile.patterns);
  }

  const SnapshotOptions& options_;
  NoLaunchState watcher_;
  HeapBuilder heap_;
  const LaunchHints hints_ = hints_from_own_code();
  bool has_begun_ = false;
};

// The first is the one with the fewest settings. The others differ from it only in what its code was seen to read.
std::vector<Assumptions> likely_environments(const Assumptions& baseline, const Variant& seen) {
  std::vector<Assumptions> environments{baseline};
  if (std::ranges::contains(seen.guards, node_env_is_unset())) {
    environments.emplace_back(baseline).variables["NODE_ENV"] = "production";
  }
  if (seen.stop.cause.kind == Need::Kind::kVariable && describes_terminal(seen.stop.cause.subject)) {
    Assumptions& service = environments.emplace_back(baseline);
    service.is_service = true;
    service.variables.emplace("NODE_ENV", "production");
  }
  return environments;
}

// Starts a child for the environment, and another for it on a terminal if the code looks for one.
void start_evaluating(Maker& maker, const Probed& probed, std::list<Child>& children) {
  const auto evaluate = [&](const Probed& launch) {
    return maker.evaluated(launch).value_or(Variant{{.cause = "something that a snapshot cannot hold"}}).encode();
  };
  children.emplace_back([&] { return evaluate(probed); });
  const auto is_about_terminal = [](const Guard& guard) { return guard.kind == Guard::Kind::kIsNotTerminal; };
  if (!probed.seen || probed.assumptions.is_service || !probed.seen->reads(is_about_terminal)) return;
  children.emplace_back([&] {
    Assumptions on_terminal = probed.assumptions;
    on_terminal.has_terminal = true;
    return evaluate(Maker::probe(on_terminal));
  });
}

std::vector<Variant> evaluate_likely_launches(Maker& maker, const Assumptions& baseline, Snapshots& report) {
  const Probed first = Maker::probe(baseline);
  if (!first.seen) return {};
  std::list<Child> children;
  for (const Assumptions& environment : likely_environments(baseline, *first.seen))
    start_evaluating(maker, children.empty() ? first : Maker::probe(environment), children);
  std::vector<Variant> variants;
  for (Child& child : children) {
    std::optional<Variant> variant = Variant::decode(child.result());
    if (!variant || std::ranges::contains(variants, variant->guards, &Variant::guards)) continue;
    report.explanation +=
        explain_variant(variant->stop, variant->guards, variant->finished_modules, !variant->snapshot.empty()) +
        variant->launch_work;
    if (!variant->snapshot.empty()) variants.push_back(*std::move(variant));
  }
  // A launch takes the first that suits it.
  std::ranges::stable_sort(variants, std::greater(), &Variant::finished_modules);
  return variants;
}

// The evaluated variants, and last one that is only compiled.
std::vector<Variant> run_ahead(Maker& maker, Preparation preparation, const Assumptions& baseline, Snapshots& report) {
  const auto compile = [&] { return maker.compiled_only(baseline).encode(); };
  Child compiled = Maker::confined(compile);
  const bool is_linked = maker.begin_program(preparation);
  std::vector<Variant> variants;
  if (preparation == Preparation::kEvaluate) variants = evaluate_likely_launches(maker, baseline, report);
  const auto add_compiled = [&](const std::optional<std::string>& result, bool has_begun) {
    std::optional<Variant> variant = Variant::decode(result);
    if (!variant) return;
    if (variants.empty()) report.explanation += variant->launch_work;
    variant->has_begun = has_begun;
    variants.push_back(*std::move(variant));
  };
  // If every launch takes it, it is better linked.
  if (variants.empty() && is_linked) add_compiled(Maker::confined(compile).result(), true);
  // With no guards of its own, a variant suits all but rare launches, and those boot the stdlib's snapshot.
  const auto suits_all = [](const Variant& variant) {
    return std::ranges::all_of(variant.guards, &Guard::is_about_files);
  };
  if (std::ranges::none_of(variants, suits_all) || std::ranges::any_of(variants, &Variant::starts_itself))
    add_compiled(compiled.result(), false);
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
    result.sections.push_back({std::string(section::kGuards), encode_guards({})});
    return result;
  }
  Maker maker(options);
  const Assumptions baseline{.variables = {std::from_range, options.expected_environment}};
  const bool can_confine = options.evaluate && Maker::confined([] { return ""; }).result().has_value();
  if (options.evaluate && !can_confine)
    result.notes.emplace_back("no app code was run ahead, because this system has no seccomp");

  std::vector<Variant> variants;
  if (options.snapshot_entry) {
    if (!can_confine)
      throw std::runtime_error("--snapshot-entry runs app code, which needs seccomp and no --no-evaluate");
    maker.begin_program(preparation);
    variants.push_back(
        {.snapshot = Maker::confined([&] { return maker.entry_run_at_build(baseline); }).result_or_throw()});
  } else {
    if (can_confine)
      variants = run_ahead(maker, preparation, baseline, result);
    else
      maker.begin_program(preparation);
    if (variants.empty())
      variants.push_back({.snapshot = Child([&] { return maker.from_analysis(); }).result_or_throw()});
  }

  std::vector<std::vector<Guard>> guards;
  for (Variant& variant : variants) {
    const std::string name = std::string(section::kAppSnapshots) + std::to_string(guards.size());
    std::vector<std::string> parts = split_fields(variant.snapshot);
    result.sections.push_back({name, std::move(parts[0])});
    result.sections.push_back({pages_section_of(name), std::move(parts[1])});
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
  if (result.explanation.empty()) result.explanation = "No modules were evaluated ahead; they are compiled only.\n";
  return result;
}

}  // namespace evpack
