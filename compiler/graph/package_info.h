// The fields of a package.json that the build uses, beyond those of resolution.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/diagnostics.h"
#include "compiler/resolve/file_system.h"

namespace evpack {

struct PackageInfo {
  // A string under a field that npm does not define.
  struct ToolSetting {
    std::string field;
    std::string key;
    std::string text;
  };

  std::string name;
  std::string version;
  std::string license;
  std::map<std::string, std::string> programs;      // "bin". A single script has an empty name.
  std::set<std::string, std::less<>> dependencies;  // With the optional ones and the peers.
  std::set<std::string, std::less<>> optional_dependencies;
  std::set<std::string, std::less<>> development_dependencies;
  bool is_for_some_platforms = false;
  bool is_for_this_platform = true;
  bool has_binary = false;  // It builds or downloads an addon when it is installed.
  std::vector<ToolSetting> tool_settings;
  std::vector<std::string> assets;
  std::vector<std::string> excludes;
  std::optional<Diagnostic> error;
};

// Empty if the folder has no package.json.
PackageInfo read_package_info(FileSystem& disk, std::string_view folder);

// The nearest folder above the file that has a package.json, or else the file's own.
std::string nearest_package_folder(FileSystem& disk, std::string_view file);

// The folder of the package under node_modules that holds the path. Empty if there is none.
std::string_view installed_package_of(std::string_view path);

}  // namespace evpack
