#include "compiler/graph/carrier.h"

#include "compiler/graph/includes.h"
#include "compiler/messages.h"
#include "compiler/resolve/paths.h"

namespace evpack {
namespace {

bool is_node_script(std::string_view contents) {
  return contents.starts_with("#!") && contents.substr(0, contents.find('\n')).contains("node");
}

}  // namespace

void Carrier::carry_file(const Site& site, const std::string& path, Naming naming, Role role) {
  for (std::vector pending = {carry_one(site, path, naming, role)}; !pending.empty();) {
    const FileSet::Item* file = pending.back();
    pending.pop_back();
    if (file == nullptr || (file->second.is_module && !file->first.ends_with(".json"))) continue;
    if (!searched_data_.insert(file).second) continue;
    for (const std::string& included :
         find_includes(graph_.disk(), file->first, file->second.contents, graph_.own_unit().folder)) {
      graph_.files().layout().keep_way(parent_path(file->first), included);
      pending.push_back(carry_one(site.no_surer_than(Certainty::kGuessed), included, Naming::kSwept, Role::kOther));
    }
  }
}

const FileSet::Item* Carrier::carry_one(const Site& site, const std::string& path, Naming naming, Role role) {
  FileSet::Item* file = graph_.embed(site, path, naming);
  if (file == nullptr) return nullptr;
  const std::string_view extension = extension_of(file->first);
  const std::string_view contents = file->second.contents;
  if (extension == ".node") {
    carry_addon(site, *file, naming);
  } else if (const auto object = read_shared_object(contents)) {
    carry_libraries(site, file->first, *object, {});
  } else if (role == Role::kModule ? extension != ".wasm" : is_code_path(file->first) || is_node_script(contents)) {
    graph_.add_module(site, *file);
  }
  return file;
}

void Carrier::sweep(const Site& site, const std::string& folder, Naming naming, const Filter& filter) {
  Sweep sweep = {.site = site, .filter = filter};
  sweep_below(sweep, folder, "", naming);
}

void Carrier::sweep_below(Sweep& sweep, const std::string& folder, const std::string& relative, Naming naming) {
  const auto real = graph_.files().add_folder(folder, naming);
  if (!real && real.error()) graph_.report(sweep.site, ModuleGraph::Problem::kUnfollowed, *real.error());
  if (!real || !sweep.visited.insert(*real).second) return;
  for (const auto& [name, listed_kind] : graph_.disk().list(*real)) {
    const std::string path = resolve_path(*real, name);
    const FileKind kind = listed_kind == FileKind::kSymlink ? graph_.disk().kind(path) : listed_kind;
    if (name == "node_modules" || is_litter(name) || (sweep.filter && !sweep.filter(relative + name, kind))) continue;
    if (kind == FileKind::kDirectory) sweep_below(sweep, path, absl::StrCat(relative, name, "/"), Naming::kSwept);
    if (kind == FileKind::kFile) carry_one(sweep.site, path, Naming::kSwept, Role::kOther);
  }
}

void Carrier::carry_addon(const Site& site, FileSet::Item& file, Naming naming) {
  const std::optional<SharedObject> addon = read_shared_object(file.second.contents);
  file.second.is_withdrawn = !addon || !addon->engine_symbol.empty();
  if (!addon) {
    if (naming != Naming::kByCode) return;
    graph_.report(site, ModuleGraph::Problem::kBroken, messages::addon_for_other_platform(file.first));
  } else if (file.second.is_withdrawn) {
    engine_addons_.emplace_back(site, file.first, addon->engine_symbol);
  } else if (addons_.insert(file.first).second) {
    carry_libraries(site, file.first, *addon, {});
  }
}

// A library inherits the search paths of what loads it.
void Carrier::carry_libraries(const Site& site, const std::string& path, const SharedObject& object,
                              std::vector<std::string> search_paths) {
  if (!libraries_.insert(path).second) return;
  search_paths.insert_range(search_paths.begin(), object.own_search_paths(parent_path(path)));
  for (const std::string& name : object.needed) {
    const auto folder = std::ranges::find(search_paths, FileKind::kFile, [&](const std::string& candidate) {
      return graph_.disk().kind(resolve_path(candidate, name));
    });
    if (folder == search_paths.end()) {
      system_libraries_.insert(name);
    } else if (const FileSet::Item* library = graph_.embed(site, resolve_path(*folder, name), Naming::kByCode)) {
      graph_.files().layout().keep_way(parent_path(path), *folder);
      if (const auto its = read_shared_object(library->second.contents)) {
        carry_libraries(site, library->first, *its, search_paths);
      }
    }
  }
}

void Carrier::settle_addons() {
  std::ranges::stable_sort(engine_addons_, {}, [](const auto& addon) { return std::get<Site>(addon).certainty; });
  std::set<std::string_view> reported;
  for (const auto& [site, path, symbol] : engine_addons_) {
    const std::string_view package = installed_package_of(path);
    const auto is_stand_in = [&](const std::string& other) { return !package.empty() && is_within(other, package); };
    if (std::ranges::any_of(addons_, is_stand_in) || !reported.insert(package.empty() ? path : package).second)
      continue;
    graph_.report(site, ModuleGraph::Problem::kUnsupported, messages::addon_uses_v8(path, symbol));
  }
}

}  // namespace evpack
