// The Follower's work on specifiers.
#include <absl/strings/str_replace.h>

#include "compiler/graph/follower.h"
#include "compiler/graph/glob.h"
#include "compiler/messages.h"
#include "compiler/resolve/paths.h"

namespace evpack {
namespace {

using Problem = ModuleGraph::Problem;

std::vector<std::string> packages_in(FileSystem& disk, const std::string& node_modules) {
  std::vector<std::string> names;
  for (const DirectoryEntry& entry : disk.list(node_modules)) {
    if (entry.name.starts_with('@')) {
      for (const DirectoryEntry& scoped : disk.list(resolve_path(node_modules, entry.name))) {
        names.push_back(absl::StrCat(entry.name, "/", scoped.name));
      }
    } else if (!entry.name.starts_with('.')) {
      names.push_back(entry.name);
    }
  }
  return names;
}

void collect_targets(const PackageTarget& target, std::set<std::string>& targets) {
  if (target.kind == PackageTarget::Kind::kString && target.text.starts_with("./")) targets.insert(target.text);
  for (const PackageTarget& item : target.items) collect_targets(item, targets);
}

void collect_files(FileSystem& disk, std::string_view root, const std::string& folder,
                   std::vector<std::string>& files) {
  for (const auto& [name, kind] : disk.list(resolve_path(root, folder))) {
    if (kind != FileKind::kDirectory) files.push_back(folder + name);
    if (kind == FileKind::kDirectory && name != "node_modules") collect_files(disk, root, folder + name + "/", files);
  }
}

// Everything that a key of "exports" or "imports" stands for, such as "./icons/star" for "./icons/*".
std::set<std::string> keys_behind(FileSystem& disk, std::string_view root, const PackageTarget& mapping) {
  if (!mapping.key.contains('*')) return {mapping.key};
  std::set<std::string> targets;
  std::set<std::string> keys;
  collect_targets(mapping, targets);
  for (const std::string& target : targets) {
    const size_t star = target.find('*');
    if (star == std::string::npos) continue;
    std::vector<std::string> files;
    collect_files(disk, root, target.substr(0, target.rfind('/', star) + 1), files);
    for (const std::string& file : files) {
      if (!matches_pattern(target, file)) continue;
      keys.insert(absl::StrReplaceAll(mapping.key, {{"*", file.substr(star, file.size() + 1 - target.size())}}));
    }
  }
  return keys;
}

}  // namespace

void Follower::follow(Module& module) {
  // The classic Worker takes a path from the entry's folder.
  for (const auto& [script, position] : module.scan.facts.classic.worker_scripts) {
    if (!module.unit->is_own || script.starts_with('/')) continue;
    use_path({&module, position, Certainty::kSometimes}, Use::kRun, std::string(parent_path(graph_.entry())),
             "/" + script);
  }
  for (const Reference& reference : module.scan.facts.references) {
    follow({&module, reference.position, reference.certainty}, reference);
  }
  if (module.scan.facts.hands_out_require || module.scan.facts.uses_path_of_caller)
    loose_ends_.open_loads.push_back({.site = {&module}, .use = Use::kRequire});
}

void Follower::follow(const Site& site, const Reference& reference) {
  const Module& module = *site.module;
  // The real path that an anchored place starts from.
  const auto start_of = [&](const Place& place) -> std::optional<std::string> {
    if (place.root == Root::kFolder) return std::string(module.folder());
    if (place.root == Root::kEntry) return graph_.entry();
    const ResolveMode mode = place.root == Root::kImported ? ResolveMode::kImport : ResolveMode::kRequire;
    if (place.base.starts_with('/')) return std::nullopt;
    if (mode == ResolveMode::kImport && is_relative_specifier(place.base))
      return resolve_path(module.folder(), place.base);
    const auto resolved = graph_.resolve(place.base, module.path, mode);
    return resolved && resolved->kind == Resolved::Kind::kFile ? std::optional(resolved->path) : std::nullopt;
  };

  const Place& target = reference.target;
  if (target.root == Root::kEntry && !module.unit->is_own && target.text.starts_with("/../") &&
      reference.use != Use::kWrite) {
    loose_ends_.paths_from_entry.emplace_back(site.module, target.text.substr(std::strlen("/../")));
  }
  if (target.is_anchored()) {
    if (const auto start = start_of(target)) use_path(site, reference, *start);
  } else if (target.root == Root::kName) {
    loose_ends_.uses_of_names[{module.unit, target.base}].emplace_back(site, &reference);
    if (is_load(reference.use)) loose_ends_.open_loads.push_back({site, reference.use, target.text});
  } else if (is_load(reference.use)) {
    std::string importer = module.path;
    if (const auto start = reference.importer.is_anchored() ? start_of(reference.importer) : std::nullopt) {
      const std::string& text = reference.importer.text;
      importer = resolve_path(*start, absl::StrCat(".", text, text.ends_with('/') ? "index.js" : ""));
    }
    load(site, reference.use, target.text, importer);
  } else if (!target.text.starts_with('/') && module.scan.facts.classic.worker_scripts.empty() &&
             graph_.disk().kind(resolve_path(module.folder(), target.text)) == FileKind::kFile) {
    graph_.report(site, Problem::kUnfollowed, messages::script_in_launch_folder(target.text));
  }
}

void Follower::load(const Site& site, Use use, const std::string& specifier, const std::string& importer) {
  // An absolute path means the disk of the launch.
  if (specifier.empty() || specifier.starts_with('/') || specifier.starts_with("file:")) return;
  const std::string name = mode_of(use) == ResolveMode::kImport ? specifier.substr(0, specifier.find('?')) : specifier;
  if (!name.contains('*')) return load_exactly(site, use, name, importer);
  if (is_relative_specifier(name)) return use_path(site, use, std::string(parent_path(importer)), "/" + name);
  if (name.contains(':')) return;
  if (name.starts_with('#') || package_name_of(name).find_first_not_of("@*/.") != std::string_view::npos) {
    if (!name.starts_with("*.")) return load_from_packages(site.no_surer_than(Certainty::kTried), use, name, importer);
  }
  const std::string end = name.substr(name.rfind('*') + 1);
  loose_ends_.open_loads.push_back({site, use, end.starts_with('/') ? end : ""});
  graph_.report(site, Problem::kUnfollowed, messages::unknown_module());
}

void Follower::load_exactly(const Site& site, Use use, const std::string& specifier, const std::string& importer) {
  const auto resolved = graph_.resolve(specifier, importer, mode_of(use));
  if (!resolved && specifier == "posix" && site.is_own() && use == Use::kRequire) return;  // The classic API's.
  if (!resolved) {
    Diagnostic problem = messages::unresolved(specifier, resolved.error());
    const bool suits_hook =
        site.module->unit->is_own && site.certainty != Certainty::kGuessed && resolved.error().is_not_found();
    if (suits_hook) return loose_ends_.unresolved.push_back({site, specifier, std::move(problem)});
    return graph_.report(site, Problem::kBroken, std::move(problem));
  }
  const bool runs_it = use == Use::kRequire || use == Use::kImport;
  if (resolved->kind == Resolved::Kind::kFile) {
    // A guess is no reason to carry a key.
    const Naming naming = site.certainty == Certainty::kGuessed ? Naming::kSwept : Naming::kByCode;
    carrier_.carry_file(runs_it ? site : site.no_surer_than(Certainty::kTried), resolved->path, naming,
                        runs_it || (resolved->path.ends_with(".json") && !installed_package_of(resolved->path).empty())
                            ? Carrier::Role::kModule
                            : Carrier::Role::kOther);
  } else if (resolved->kind == Resolved::Kind::kBuiltin && runs_it && site.certainty == Certainty::kAlways) {
    site.module->startup_builtins.insert(resolved->path);
  }
}

void Follower::load_from_packages(const Site& site, Use use, const std::string& pattern, const std::string& importer) {
  Resolver& resolver = graph_.resolver();
  const std::string_view name = package_name_of(pattern);
  const Package* own = resolver.package_of(importer).value_or(nullptr);
  if (own != nullptr && (pattern.starts_with('#') || (own->name == name && own->has_exports()))) {
    return load_mapped(site, use, pattern, importer, *own);
  }
  const std::string subpath = pattern.substr(name.size());
  if (name.contains('*')) {
    for (const std::string& folder : resolver.node_modules_paths(parent_path(importer))) {
      for (const std::string& installed : packages_in(graph_.disk(), folder)) {
        if (!matches_pattern(name, installed) || installed.contains('*')) continue;
        load(site.no_surer_than(Certainty::kGuessed), use, installed + subpath, importer);
      }
    }
  } else if (const auto folder = resolver.find_package(name, importer)) {
    const Package* package = resolver.package_in(*folder).value_or(nullptr);
    if (package != nullptr && package->has_exports()) return load_mapped(site, use, pattern, importer, *package);
    graph_.files().layout().keep_together(parent_path(importer), *folder);
    graph_.embed(site, *folder + "/package.json", Naming::kByCode);
    use_path(site, use, *folder, subpath);
  }
}

void Follower::load_mapped(const Site& site, Use use, const std::string& pattern, const std::string& importer,
                           const Package& package) {
  const bool is_private = pattern.starts_with('#');
  for (const PackageTarget& mapping : (is_private ? package.imports : package.exports).items) {
    for (const std::string& key : keys_behind(graph_.disk(), package.directory, mapping)) {
      const std::string specifier =
          is_private ? key : absl::StrCat(package_name_of(pattern), absl::ClippedSubstr(key, 1));
      const bool can_load =
          is_loadable_path(key) || extension_of(key).empty() || !mapping.key.contains('*') || !pattern.ends_with('*');
      if (can_load && matches_pattern(pattern, specifier)) {
        load_exactly(site.no_surer_than(Certainty::kGuessed), use, specifier, importer);
      }
    }
  }
}

}  // namespace evpack
