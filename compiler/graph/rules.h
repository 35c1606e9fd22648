// What the code can reach. Each rule turns facts into files, and into more work.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "compiler/graph/addons.h"
#include "compiler/graph/graph.h"

namespace evpack {

// Whether a package has this folder for its tests, examples or tools.
bool is_for_developers(std::string_view folder);

inline ResolveMode mode_of(Use use) {
  return use == Use::kImport || use == Use::kImportResolve ? ResolveMode::kImport : ResolveMode::kRequire;
}

class Rules {
 public:
  enum class Role : uint8_t {
    kModule,  // It is loaded, whatever its name.
    kByName,  // It is scanned if it looks like code. If not, it brings the files that it includes.
    kSwept,   // The same, for a file that the code does not name.
  };

  Rules(Graph& graph, Addons& addons, bool uses_source_maps)
      : graph_(graph), addons_(addons), uses_source_maps_(uses_source_maps), maps_packages_(uses_source_maps) {}

  // In rules.cc.
  FileSet::Item* carry(const Site& site, const std::string& path, Claim claim, std::string_view why,
                       Role role = Role::kByName);
  void carry_asset(const std::string& path, bool is_named);
  // Works until nothing new follows.
  void run();

  // In load_rules.cc.
  FileSet::Item* load_exactly(const Site& site, Use use, const std::string& written, const std::string& importer,
                              std::string_view why = "loaded by");

  // In worker_rules.cc. After run(), and by their paths on this machine.
  std::set<WorkerScript> find_worker_scripts();

 private:
  // Decides on a file or a folder, given its path below the folder that is swept.
  using Filter = std::function<bool(std::string_view relative, bool is_folder)>;
  enum class Wanted : uint8_t { kAll, kModules, kData };
  struct Sweep {
    Site site;
    std::string_view why;
    Filter filter;
    Claim claim = Claim::kReached;
    std::set<std::string> visited;
  };
  struct Unresolved {
    Site site;
    std::string specifier;
    Diagnostic problem;
  };
  // A file or folder of a package that goes in only once some code mentions it.
  struct Spare {
    Site site;
    std::string path;
    Wanted wanted;
  };

  // In rules.cc.
  static Claim claim_of(const Site& site, Use use, std::string_view path);
  void carry_includes(const Site& site, const FileSet::Item& file);
  void sweep(Sweep sweep, const std::string& folder);
  void sweep_below(Sweep& sweep, const std::string& folder, const std::string& relative);
  void follow(Module& module);
  void follow(const Site& site, const Reference& reference);
  std::optional<std::string> start_of(const Site& site, const Place& place);
  void carry_source_maps();

  // In load_rules.cc.
  void load(const Site& site, Use use, Pattern specifier, const std::string& importer);
  void load_unknown(const Site& site, Use use, const std::string& subpath);
  void load_from_packages(const Site& site, Use use, const Pattern& pattern, const std::string& importer);
  void load_mapped(const Site& site, Use use, const Pattern& pattern, const std::string& importer,
                   const Package& package);
  void miss(const Site& site, const std::string& specifier, const std::string& importer, Diagnostic problem);
  void reach_through_hooks();
  void report_unresolved();

  // In path_rules.cc. `rest` goes on from `start`, and is empty or starts with a slash.
  void use_path(const Site& site, Use use, const std::string& start, const Pattern& rest);
  void use_known_path(const Site& site, Use use, const std::string& start, const std::string& path);
  void use_file(const Site& site, Use use, const std::string& path);
  void use_folder(const Site& site, Use use, const std::string& folder, const Pattern& below);
  void use_loose_path(const Site& site, const Reference& reference, const std::string& start);
  void join_loose_paths();
  void sweep_matches(const Site& site, Use use, const std::string& folder, const Pattern& below);
  void keep_way(const Site& site, std::string_view start, std::string_view path);

  // In worker_rules.cc.
  std::optional<std::string> script_at(const Site& site, const Place& place);

  // In package_rules.cc.
  void depend(const Site& site, Unit& dependency);
  void carry_native_parts(Module& first);
  void carry_addons(const Site& site);
  void carry_platform_packages(const Site& site);
  void sweep_package(const Site& site, const std::string& folder, Wanted wanted);
  bool is_spare(const Spare& spare, bool is_folder);
  void carry_mentioned_spares();
  void spread_computed_loads(Unit& unit);
  void load_by_name();
  void load_dependencies(const Site& site, ResolveMode mode, const Unit& unit, const std::string& importer);
  void load_words(Module& module, ResolveMode mode);
  void discover_plugins(const Site& site);
  void guess_load(const Site& site, ResolveMode mode, const std::string& specifier, std::string importer = "");
  void carry_package(const Site& guess, ResolveMode mode, std::string_view name, const std::string& importer);
  bool is_reached(std::string_view package, const std::string& importer);
  bool serves_other_programs(const Unit& unit);
  std::vector<std::string> packages_seen_from(const std::string& importer);

  Graph& graph_;
  Addons& addons_;
  bool uses_source_maps_;
  bool maps_packages_;  // Node's option is for the whole program.
  std::vector<Unresolved> unresolved_;
  std::vector<Spare> spares_;
  std::unordered_set<std::string_view> mentioned_names_;
  std::set<std::pair<const Unit*, std::string_view>> mentioned_extensions_;
  std::map<const Unit*, bool> shared_manifests_;
  size_t modules_with_mentions_ = 0;
  size_t modules_searched_for_maps_ = 0;
  size_t modules_with_maps_ = 0;
  std::map<std::pair<const Unit*, std::string>, size_t> joined_paths_;  // How many, for each lost folder.
};

}  // namespace evpack
