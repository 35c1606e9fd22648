// Embeds files and folders, and sends each on its way: code to the scanner, addons to their checks.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "compiler/graph/file_types.h"
#include "compiler/graph/module_graph.h"
#include "compiler/resolve/shared_object.h"

namespace evpack {

class Carrier {
 public:
  enum class Role : uint8_t {
    kModule,  // It is loaded, whatever its name.
    kOther,   // It is scanned if it looks like code.
  };

  // Decides on a file or a folder, given its path below the folder that is swept.
  using Filter = std::function<bool(std::string_view relative, FileKind kind)>;

  explicit Carrier(ModuleGraph& graph) : graph_(graph) {}

  // Data brings the files that it includes.
  void carry_file(const Site& site, const std::string& path, Naming naming, Role role = Role::kOther);

  // Everything below a folder that the filter takes, except nested packages.
  void sweep(const Site& site, const std::string& folder, Naming naming, const Filter& filter = nullptr);

  // Reports the addons that cannot be loaded and have no stand-in in their package.
  void settle_addons();

  const std::set<std::string>& addons() const { return addons_; }
  const std::set<std::string>& system_libraries() const { return system_libraries_; }

 private:
  struct Sweep {
    Site site;
    const Filter& filter;
    std::set<std::string> visited;
  };

  const FileSet::Item* carry_one(const Site& site, const std::string& path, Naming naming, Role role);
  void sweep_below(Sweep& sweep, const std::string& folder, const std::string& relative, Naming naming);
  void carry_addon(const Site& site, FileSet::Item& file, Naming naming);
  void carry_libraries(const Site& site, const std::string& path, const SharedObject& object,
                       std::vector<std::string> search_paths);

  ModuleGraph& graph_;
  std::set<std::string> addons_;
  std::set<std::string> libraries_;
  std::set<const FileSet::Item*> searched_data_;
  std::set<std::string> system_libraries_;
  std::vector<std::tuple<Site, std::string, std::string>> engine_addons_;  // With the path and the symbol.
};

}  // namespace evpack
