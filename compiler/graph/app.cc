#include "compiler/graph/app.h"

#include <absl/strings/match.h>
#include <absl/strings/strip.h>

#include "compiler/graph/classic_use.h"
#include "compiler/graph/folder_facts.h"
#include "compiler/graph/rules.h"
#include "compiler/project/glob.h"
#include "compiler/report/messages.h"
#include "runtime/payload/payload.h"
#include "runtime/resolve/paths.h"

namespace evpack {
namespace {

constexpr Site kLaunch = {.certainty = Certainty::kAlways};

void carry_entry(Graph& graph, Rules& rules) {
  const std::string& entry = graph.entry();
  if (rules.carry(kLaunch, entry, Claim::kUser, "the entry", Rules::Role::kModule) == nullptr) {
    throw Failure(messages::entry_left_out(entry));
  }
  // Node and packages treat code under node_modules differently, so a published program stays there.
  const std::string& project = graph.shipping().project();
  graph.files().add_folder(project);
  graph.files().layout().keep_way(parent_path(entry), project.substr(0, project.rfind("/node_modules/")));
}

// Returns the real path of the file, if it is one to pack.
std::string carry_preload(const Preload& preload, const AppOptions& options, Graph& graph, Rules& rules) {
  const std::string_view workspace = graph.shipping().workspace();
  std::string specifier = preload.specifier;
  if (specifier.starts_with("file://")) specifier = percent_decode(absl::StripPrefix(specifier, "file://"));
  if (specifier.starts_with('/') && !is_within(specifier, workspace)) return "";
  std::string importer = graph.entry();
  if (specifier.starts_with('/') || is_relative_specifier(specifier)) {
    const std::filesystem::path path = resolve_path(options.working_folder, specifier);
    specifier = "./" + path.lexically_relative(parent_path(importer)).string();
  } else if (is_within(options.working_folder, workspace)) {
    importer = resolve_path(options.working_folder, "index.js");
  }
  const Use use = preload.is_imported ? Use::kImport : Use::kRequire;
  const FileSet::Item* file = rules.load_exactly(kLaunch, use, specifier, importer, "a preload");
  if (file != nullptr) graph.files().layout().keep_together(parent_path(graph.entry()), parent_path(importer));
  return file == nullptr ? "" : file->first;
}

void carry_assets(const std::string& glob, Graph& graph, Rules& rules, Diagnostics& diagnostics) {
  const std::vector<GlobMatch> matches = expand_glob(graph.disk(), glob);
  if (matches.empty()) diagnostics.add(messages::asset_not_found(glob));
  for (const auto& [path, is_named] : matches) rules.carry_asset(path, is_named);
}

// One that only lies in a folder is a template for another project, and stays as it is.
void strip_manifests(Graph& graph) {
  std::set<std::string> folders = {graph.shipping().project(), graph.shipping().workspace()};
  for (const Module* module : graph.modules()) {
    if (module->certainty < Certainty::kGuessed) folders.insert(module->unit->folder);
  }
  for (auto& [path, file] : graph.files().files()) {
    if (base_name(path) != "package.json") continue;
    const std::string folder(parent_path(path));
    const bool is_installed_root = installed_package_of(path) == folder;
    if (!is_installed_root && !folders.contains(folder)) continue;
    const bool is_in_reach = is_installed_root && !graph.unit_of(path).lost_folders.empty();
    if (auto text = strip_manifest(file.contents, file.is_needed_whole || is_in_reach)) file.contents = *text;
  }
}

std::string notices_in(FileSystem& disk, const std::string& folder) {
  std::string notices;
  for (const auto& [name, kind] : disk.list(folder)) {
    const bool is_notice =
        std::ranges::any_of(std::array{"licen", "copying", "notice", "thirdparty", "third-party"},
                            [&](const char* start) { return absl::StartsWithIgnoreCase(name, start); });
    if (!is_notice || kind != FileKind::kFile || is_loadable_path(name)) continue;
    absl::StrAppend(&notices, notices.empty() ? "" : "\n", disk.read(resolve_path(folder, name)).value_or(""));
  }
  return notices;
}

std::vector<AppPackage> describe_packages(Graph& graph) {
  std::vector<AppPackage> packages;
  for (const std::string& path : graph.files().files() | std::views::keys) {
    if (base_name(path) != "package.json" || installed_package_of(path) != parent_path(path)) continue;
    const Unit& unit = graph.unit_of(path);
    packages.push_back({.folder = graph.files().layout().name_of(unit.folder),
                        .name = unit.info.name.empty() ? std::string(base_name(unit.folder)) : unit.info.name,
                        .version = unit.info.version,
                        .license = unit.info.license,
                        .notices = notices_in(graph.disk(), unit.folder)});
  }
  std::ranges::sort(packages, {}, &AppPackage::folder);
  return packages;
}

bool loads_builtin(Graph& graph, std::string_view name) {
  const auto names_it = [&](const Reference& it) { return is_load(it.use) && it.target.text.start == name; };
  return std::ranges::any_of(graph.modules(), [&](const Module* module) {
    return module->certainty < Certainty::kGuessed && std::ranges::any_of(module->scan.facts.references, names_it);
  });
}

bool opens_libraries(Graph& graph, const Addons& addons) {
  if (!addons.paths().empty() || loads_builtin(graph, "node:ffi")) return true;
  const auto may_be_extension = [](const std::string& path) { return path.ends_with(".so"); };
  return std::ranges::any_of(addons.libraries(), may_be_extension) && loads_builtin(graph, "node:sqlite");
}

// A script that serves both Node and a web page loads and exports only inside a function or a branch.
bool is_written_as_module(const Module& module) {
  const auto is_sure_load = [](const Reference& it) { return is_load(it.use) && it.certainty == Certainty::kAlways; };
  const auto starts_a_line = [&](std::string_view start) {
    return module.text.starts_with(start) || module.text.contains(absl::StrCat("\n", start));
  };
  return is_typescript_path(module.path) || std::ranges::any_of(module.scan.facts.references, is_sure_load) ||
         std::ranges::any_of(std::array{"export ", "exports.", "module.exports"}, starts_a_line);
}

// By their paths on this machine.
std::vector<OwnScript> find_own_scripts(Graph& graph) {
  using enum OwnScript::Purpose;
  std::vector<OwnScript> scripts;
  for (const Module* module : graph.modules()) {
    if (!module->unit->is_own || module->path.ends_with(".json")) continue;
    const FileSet::File& file = graph.files().files().at(module->path);
    const auto purpose = file.is_run ? kRun : !file.is_read && is_written_as_module(*module) ? kMayBeLoaded : kData;
    scripts.push_back({module->path, module->scan.compiled_format.value_or(module->format), purpose});
  }
  std::ranges::sort(scripts, {}, &OwnScript::name);
  return scripts;
}

App describe(Graph& graph, const Addons& addons, const std::vector<std::string>& preloads, bool with_own_scripts) {
  App app;
  app.classic_use = find_classic_use(graph);
  for (const auto& [path, refusal] : graph.refusals()) {
    const bool is_news = refusal.is_for_launch && !refusal.is_excluded && graph.files().find(path) == nullptr;
    if (is_news) app.left_out.push_back({path, refusal.why});
  }
  for (const auto& [path, file] : graph.files().files()) {
    if (!is_installed(path) && holds_private_key(path, file.contents)) app.private_key_sources.push_back(path);
  }
  strip_manifests(graph);
  if (with_own_scripts) app.own_scripts = find_own_scripts(graph);
  app.files = graph.files().take_tree(graph.entry());  // From here on, files have their names and no contents.

  const Layout& layout = graph.files().layout();
  app.entry = layout.name_of(graph.entry());
  for (const std::string& path : preloads) app.preloads.push_back(path.empty() ? "" : layout.name_of(path));
  for (OwnScript& script : app.own_scripts) script.name = layout.name_of(script.name);
  std::set<std::string> builtins;
  for (Module* module : graph.modules()) {
    if (module->scan.stripped) app.stripped[layout.name_of(module->path)] = std::move(*module->scan.stripped);
    app.stdlib_areas |= module->scan.facts.stdlib_areas;
    if (module->certainty != Certainty::kAlways) continue;
    app.startup_modules.push_back(layout.name_of(module->path));
    builtins.insert_range(module->startup_builtins);
  }
  app.compiled = graph.typescript().describe(
      [&](const std::string& path) { return absl::StrCat(kVirtualRoot, "/", layout.name_of(path)); });
  app.startup_builtins.assign_range(builtins);
  for (const std::string& addon : addons.paths()) app.addons.push_back(layout.name_of(addon));
  app.needs_glibc = opens_libraries(graph, addons);
  app.system_libraries.assign_range(addons.system_libraries());
  app.packages = describe_packages(graph);
  app.folder = describe_folder(graph);
  return app;
}

App collect_as(Dialect dialect, const AppOptions& options, Diagnostics& diagnostics) {
  Graph graph(options, dialect);
  Addons addons(graph);
  Rules rules(graph, addons, options.uses_source_maps);

  carry_entry(graph, rules);
  for (const std::string& script : options.other_commands | std::views::values) {
    if (rules.carry(kLaunch, script, Claim::kUser, "a command", Rules::Role::kModule) == nullptr)
      throw Failure(messages::entry_left_out(script));
  }
  for (const std::string& glob : options.assets) carry_assets(glob, graph, rules, diagnostics);
  std::vector<std::string> preloads;
  preloads.reserve(options.preloads.size());
  for (const Preload& preload : options.preloads) preloads.push_back(carry_preload(preload, options, graph, rules));
  rules.run();

  addons.settle();
  graph.hand_over_reports(diagnostics);
  const std::set<WorkerScript> workers = rules.find_worker_scripts();
  App app = describe(graph, addons, preloads, options.finds_own_scripts);
  app.uses_workers = !workers.empty() || app.classic_use || loads_builtin(graph, "worker_threads") ||
                     loads_builtin(graph, "node:worker_threads");
  const Layout& layout = graph.files().layout();
  for (const auto& [script, task] : workers)
    app.worker_scripts.insert({layout.name_of(script), task.empty() ? "" : layout.name_of(task)});
  for (const auto& [name, script] : options.other_commands) app.other_commands[name] = layout.name_of(script);
  return app;
}

}  // namespace

void AppOptions::acknowledge(std::string_view folder, const std::string& subject) {
  acknowledged.push_back(subject);
  acknowledged.append_range(expand_braces(absolute_glob(folder, subject)));
}

App collect_app(const AppOptions& options, Diagnostics& diagnostics) {
  for (Dialect dialect = is_typed_path(options.entry) ? Dialect::kStripped : Dialect::kJavaScript;;) {
    try {
      return collect_as(dialect, options, diagnostics);
    } catch (const TypeScriptProject::Restart& restart) {
      dialect = restart.dialect;
    }
  }
}

}  // namespace evpack
