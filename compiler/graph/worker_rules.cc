// Which scripts the app's own code is seen to run on worker threads. They get snapshots, so a wrong guess costs only
// time and size.
#include <absl/strings/strip.h>

#include "compiler/graph/rules.h"
#include "runtime/resolve/paths.h"

namespace evpack {
namespace {

bool loads(const Module& module, std::string_view specifier) {
  const auto names_it = [&](const Reference& it) {
    return is_load(it.use) && absl::StripPrefix(it.target.text.start, "node:") == specifier;
  };
  return std::ranges::any_of(module.scan.facts.references, names_it);
}

// The scripts that no module loads and that talk to a parent thread, in the packages that this module uses.
std::vector<std::string> workers_of_packages(Graph& graph, const Module& user) {
  std::vector<std::string> scripts;
  for (const Unit& unit : graph.units()) {
    if (unit.is_own || !loads(user, unit.info.name)) continue;
    for (const Module* module : unit.modules) {
      const bool is_started = module->certainty < Certainty::kSwept && !graph.files().find(module->path)->second.is_run;
      if (is_started && loads(*module, "worker_threads") && module->text.contains("parentPort"))
        scripts.push_back(module->path);
    }
  }
  return scripts;
}

}  // namespace

std::optional<std::string> Rules::script_at(const Site& site, const Place& place) {
  const auto start = is_anchor(place.root) ? start_of(site, place) : graph_.shipping().project();
  if (!start) return std::nullopt;
  const std::string path = resolve_path(*start, "./" + place.text.start);
  for (const std::string& candidate : {path, path + ".js", graph_.typescript().source_of(path).value_or(path)}) {
    const FileSet::Item* file = graph_.files().find(graph_.disk().real_path(candidate));
    if (file != nullptr && file->second.is_module) return file->first;
  }
  return std::nullopt;
}

std::set<WorkerScript> Rules::find_worker_scripts() {
  std::set<WorkerScript> scripts;
  for (Module* module : graph_.own_modules()) {
    if (module->certainty >= Certainty::kGuessed) continue;
    for (const auto& [place, is_task] : module->scan.facts.worker_arguments) {
      const std::optional<std::string> script = script_at({module}, place);
      if (!script) continue;
      if (is_task) {
        for (const std::string& host : workers_of_packages(graph_, *module)) scripts.insert({host, *script});
      } else {
        scripts.insert({*script});
      }
    }
  }
  return scripts;
}

}  // namespace evpack
