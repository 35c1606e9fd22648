// Follows what a module's references say for certain, and notes the loose ends for the Guesser.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "compiler/graph/carrier.h"
#include "compiler/graph/module_graph.h"

namespace evpack {

inline ResolveMode mode_of(Use use) {
  return use == Use::kImport || use == Use::kImportResolve ? ResolveMode::kImport : ResolveMode::kRequire;
}

// What cannot be decided until all the code is known.
struct LooseEnds {
  using Name = std::pair<const Unit*, std::string>;
  // A load whose package is not known. It may end in a known path, as in `${name}/package.json`.
  struct OpenLoad {
    Site site;
    Use use;
    std::string subpath;
  };
  // A package gives out its own folder, and any file in it may be used.
  struct OpenFolder {
    enum class Wanted : uint8_t { kAll, kModules, kData };
    Site site;
    std::string path;
    Wanted wanted;
  };
  // A module keeps its folder under a name, for others of its unit to build on.
  struct StoredFolder {
    Site site;
    std::string name;
    std::string path;
  };
  // The app uses its own folder without saying which files, or gives it to code that the analysis does not know.
  struct OpenHome {
    Site site;
    Use use;
    std::string path;
    std::string stored_as;
  };
  // A path that has blanks, and starts at `folder`.
  struct BlankPath {
    Site site;
    const Reference* reference;
    std::string folder;
  };
  // The app loads something that Node does not find.
  struct Unresolved {
    Site site;
    std::string specifier;
    Diagnostic problem;
  };

  std::vector<OpenLoad> open_loads;
  std::vector<OpenFolder> open_folders;
  std::vector<StoredFolder> stored_folders;
  std::vector<OpenHome> open_homes;
  std::vector<BlankPath> blank_paths;
  std::vector<Unresolved> unresolved;
  std::set<std::string> written_folders;
  std::vector<std::pair<Module*, std::string>> paths_from_entry;  // Those of packages, from the entry's folder.
  std::map<Name, std::vector<std::pair<Site, const Reference*>>> uses_of_names;
};

class Follower {
 public:
  Follower(ModuleGraph& graph, Carrier& carrier) : graph_(graph), carrier_(carrier) {}

  void follow(Module& module);

  // A "*" in `specifier` or `pattern` stands for any text. `pattern` is relative to `folder`.
  void load(const Site& site, Use use, const std::string& specifier, const std::string& importer);
  void use_path(const Site& site, Use use, const std::string& folder, std::string_view pattern,
                const std::string& stored_as = "");

  void use_path(const Site& site, const Reference& reference, const std::string& folder);

  // The app's own folder, the entry's, a workspace's, or one above any of them.
  bool is_home(const Site& site, std::string_view folder);

  const LooseEnds& loose_ends() const { return loose_ends_; }

 private:
  void follow(const Site& site, const Reference& reference);
  void load_exactly(const Site& site, Use use, const std::string& specifier, const std::string& importer);
  void load_from_packages(const Site& site, Use use, const std::string& pattern, const std::string& importer);
  void load_mapped(const Site& site, Use use, const std::string& pattern, const std::string& importer,
                   const Package& package);
  void use_file(const Site& site, Use use, const std::string& path);
  void use_folder(const Site& site, Use use, const std::string& folder, const std::string& pattern,
                  const std::string& stored_as);
  void use_own_folder(const Site& site, Use use, const std::string& folder, const std::string& stored_as);
  void sweep_matches(const Site& site, Use use, const std::string& folder, const std::string& pattern, bool is_shallow);
  bool is_of_machine(const Site& site, const std::string& folder);
  void keep_way(const Site& site, std::string_view folder, std::string_view path);

  ModuleGraph& graph_;
  Carrier& carrier_;
  LooseEnds loose_ends_;
  std::set<std::tuple<const Module*, Use, std::string, std::string>> swept_;
};

}  // namespace evpack
