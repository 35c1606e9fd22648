// The modules reached so far, how surely each one loads, and the problems that this decides the weight of.
#pragma once

#include <deque>
#include <future>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/graph/file_set.h"
#include "compiler/graph/package_info.h"
#include "compiler/graph/scanner.h"
#include "compiler/resolve/resolver.h"

namespace evpack {

struct Module;

// An installed package, or all of the app's own code.
struct Unit {
  std::string folder;
  bool is_own = false;
  PackageInfo info;
  std::vector<Module*> modules;  // Those that are scanned.
};

struct Module {
  struct Edge {
    Module* to;
    Certainty certainty;
  };

  std::string path;
  Unit* unit;
  std::string_view text;
  Scan scan;
  std::vector<Edge> edges;
  std::set<std::string> startup_builtins;
  Certainty certainty = Certainty::kGuessed;  // Final once the graph is settled.

  std::string_view folder() const;
};

// A place in the code, or with no module the command line.
struct Site {
  Module* module = nullptr;
  uint32_t position = 0;
  Certainty certainty = Certainty::kGuessed;

  Site no_surer_than(Certainty limit) const { return {module, position, std::max(certainty, limit)}; }
  bool is_own() const { return module == nullptr || module->unit->is_own; }
};

class ModuleGraph {
 public:
  enum class Problem : uint8_t {
    kBroken,  // Node fails there too: an error if every launch gets there, or else a warning in the app's own code.
    kHooked,  // Node fails there unless the app has a hook, which would explain it.
    kUnsupported,  // Only evpack fails there: an error unless the code expects a failure.
    kUnfollowed,   // A warning in the app's own code.
  };

  ModuleGraph(FileSystem& disk, FileSet& files, const std::string& entry);

  FileSystem& disk() { return disk_; }
  FileSet& files() { return files_; }
  Resolver& resolver() { return resolver_; }
  const std::string& entry() const { return entry_; }
  Unit& own_unit() { return own_; }
  const std::map<std::string, Unit, std::less<>>& installed_units() const { return installed_; }
  const std::vector<Module*>& scanned_modules() const { return scanned_; }
  bool is_scanning() const { return !pending_.empty(); }
  bool has_module(std::string_view path) const { return by_path_.contains(path); }

  // Resolves as the launch will, and embeds the package.json files and links that this relies on.
  ResolveResult<Resolved> resolve(std::string_view specifier, const std::string& importer, ResolveMode mode);

  // Embeds a file, and reports it if that is refused.
  FileSet::Item* embed(const Site& site, const std::string& path, Naming naming);

  // Has an embedded file scanned, once.
  void add_module(const Site& from, FileSet::Item& file);

  // Waits for the next module, in the order of add_module(), whatever the threads do. Null if there is none.
  Module* next_scanned();

  void report(const Site& site, Problem problem, Diagnostic diagnostic);

  // Works out each module's certainty, and with that which problems matter.
  void settle(Diagnostics& diagnostics);

 private:
  struct Report {
    Site site;
    Problem problem;
    Diagnostic diagnostic;
  };

  Unit& unit_of(std::string_view path);
  void embed_traced();
  void spread_certainty();

  FileSystem& disk_;
  FileSet& files_;
  std::string entry_;
  ResolveTrace trace_;
  Resolver resolver_;
  Unit own_;
  std::map<std::string, Unit, std::less<>> installed_;
  std::deque<Module> modules_;
  std::vector<Module*> scanned_;
  std::unordered_map<std::string_view, Module*> by_path_;
  std::vector<Module::Edge> roots_;
  std::vector<Report> reports_;
  std::deque<std::pair<Module*, std::future<Scan>>> pending_;
  Scanner scanner_;
};

}  // namespace evpack
