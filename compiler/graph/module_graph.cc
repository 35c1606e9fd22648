#include "compiler/graph/module_graph.h"

#include "compiler/graph/file_types.h"
#include "compiler/messages.h"
#include "compiler/resolve/paths.h"

namespace evpack {
namespace {

using Problem = ModuleGraph::Problem;

std::optional<Severity> severity_of(Problem problem, const Site& site) {
  const Certainty module = site.module == nullptr ? Certainty::kAlways : site.module->certainty;
  const Certainty certainty = std::max(module, site.certainty);
  switch (problem) {
    case Problem::kBroken:
    case Problem::kHooked:
      if (certainty == Certainty::kAlways) return Severity::kError;
      if (certainty == Certainty::kSometimes && site.is_own()) return Severity::kWarning;
      return std::nullopt;
    case Problem::kUnsupported:
      return certainty <= Certainty::kSometimes ? Severity::kError : Severity::kWarning;
    case Problem::kUnfollowed:
      if (module != Certainty::kGuessed && site.is_own()) return Severity::kWarning;
      return std::nullopt;
  }
}

}  // namespace

std::string_view Module::folder() const { return parent_path(path); }

ModuleGraph::ModuleGraph(FileSystem& disk, FileSet& files, const std::string& entry)
    : disk_(disk), files_(files), entry_(entry), resolver_(disk) {
  own_ = {.folder = nearest_package_folder(disk, entry), .is_own = true};
  // A package.json that only sets "type" may stand between the entry and its project.
  for (std::string folder = own_.folder; own_.info.name.empty() && own_.info.dependencies.empty();) {
    own_.info = read_package_info(disk, folder);
    const std::string above = nearest_package_folder(disk, folder);
    if (std::exchange(folder, above) == above || disk.kind(above + "/package.json") == FileKind::kMissing) break;
  }
  resolver_.trace_into(&trace_);
}

Unit& ModuleGraph::unit_of(std::string_view path) {
  const std::string_view folder = installed_package_of(path);
  if (folder.empty() || folder == path) return own_;
  const auto [unit, is_new] = installed_.try_emplace(std::string(folder));
  if (is_new) unit->second = {.folder = unit->first, .info = read_package_info(disk_, folder)};
  return unit->second;
}

ResolveResult<Resolved> ModuleGraph::resolve(std::string_view specifier, const std::string& importer,
                                             ResolveMode mode) {
  trace_ = {};
  auto resolved = resolver_.resolve(specifier, importer, mode);
  if (resolved ? resolved->kind != Resolved::Kind::kFile : resolved.error().is_not_found()) return resolved;

  const std::string_view folder = parent_path(importer);
  if (is_relative_specifier(specifier)) {
    files_.layout().keep_way(folder, resolve_path(folder, specifier));
  } else if (const auto package = resolver_.find_package(package_name_of(specifier), importer)) {
    files_.layout().keep_together(folder, *package);
  } else if (specifier.starts_with('#') && resolved) {
    // It may stand for a package.
    files_.layout().keep_together(folder, trace_.symlinks.empty() ? resolved->path : trace_.symlinks.begin()->first);
  }
  embed_traced();
  return resolved;
}

void ModuleGraph::embed_traced() {
  for (const std::string& path : trace_.package_files) std::ignore = files_.add_file(path, Naming::kByCode);
  files_.add_links(trace_.symlinks);
  trace_ = {};
}

FileSet::Item* ModuleGraph::embed(const Site& site, const std::string& path, Naming naming) {
  const auto file = files_.add_file(path, naming);
  if (file) return *file;
  if (const auto& reason = file.error()) {
    report(site, reason->severity == Severity::kError ? Problem::kBroken : Problem::kUnfollowed, *reason);
  }
  return nullptr;
}

void ModuleGraph::add_module(const Site& from, FileSet::Item& file) {
  const std::string& path = file.first;
  Module*& module = by_path_[path];
  if (module == nullptr) {
    module = &modules_.emplace_back(path, &unit_of(path), file.second.contents);
    file.second.is_module = true;
    trace_ = {};
    const ResolveResult<ModuleFormat> format = resolver_.format_of(path);
    // Programs look for their own package.json, and Node does to resolve a package's own name.
    if (const auto scope = resolver_.package_of(path); scope && *scope != nullptr) {
      files_.layout().keep_way(parent_path(path), (*scope)->directory);
    }
    if (!module->unit->is_own) {
      files_.layout().keep_way(parent_path(path), module->unit->folder);
      trace_.package_files.insert(module->unit->folder + "/package.json");
    }
    embed_traced();
    if (!format)
      report({module, 0, Certainty::kAlways}, Problem::kBroken, messages::unresolved(base_name(path), format.error()));
    pending_.emplace_back(module, scanner_.scan(path, module->text, format.value_or(ModuleFormat::kAmbiguous)));
  }
  (from.module == nullptr ? roots_ : from.module->edges).push_back({module, from.certainty});
}

Module* ModuleGraph::next_scanned() {
  if (pending_.empty()) return nullptr;
  Module* module = pending_.front().first;
  module->scan = pending_.front().second.get();
  pending_.pop_front();
  module->unit->modules.push_back(module);
  scanned_.push_back(module);
  if (module->scan.error) {
    const std::string_view path = module->path;
    const bool suits_hook =
        path != entry_ && !extension_of(path).empty() && (!is_loadable_path(path) || is_typescript_path(path));
    const Problem problem = suits_hook ? Problem::kHooked : Problem::kBroken;
    report({module, 0, Certainty::kAlways}, module->scan.is_past_limit ? Problem::kUnsupported : problem,
           *module->scan.error);
  }
  return module;
}

void ModuleGraph::report(const Site& site, Problem problem, Diagnostic diagnostic) {
  reports_.push_back({site, problem, std::move(diagnostic)});
}

// A module is as certain as the surest way to it, and a way is as certain as its least sure step.
void ModuleGraph::spread_certainty() {
  for (std::vector<Module::Edge> pending = roots_; !pending.empty();) {
    const auto [module, certainty] = pending.back();
    pending.pop_back();
    if (certainty >= module->certainty) continue;
    module->certainty = certainty;
    for (const Module::Edge& edge : module->edges) pending.push_back({edge.to, std::max(certainty, edge.certainty)});
  }
}

void ModuleGraph::settle(Diagnostics& diagnostics) {
  spread_certainty();
  const bool changes_resolution = std::ranges::any_of(modules_, [](const Module& module) {
    return module.certainty != Certainty::kGuessed && module.scan.facts.changes_resolution;
  });
  std::ranges::stable_sort(reports_, {}, [](const Report& it) { return it.site.position; });
  std::unordered_map<const Module*, LineCounter> lines;
  for (auto& [site, problem, diagnostic] : reports_) {
    if (changes_resolution && problem == Problem::kHooked) continue;
    // With a hook, a specifier or a syntax that Node refuses may be fine.
    if (changes_resolution && problem == Problem::kBroken && site.module != nullptr && diagnostic.at.path != entry_) {
      site = site.no_surer_than(Certainty::kSometimes);
    }
    const std::optional<Severity> severity = severity_of(problem, site);
    if (!severity) continue;
    diagnostic.severity = *severity;
    if (diagnostic.at.path.empty() && site.module != nullptr) {
      diagnostic.at =
          lines.try_emplace(site.module, site.module->path, site.module->text).first->second.locate(site.position);
    }
    diagnostics.add(std::move(diagnostic));
  }
}

}  // namespace evpack
