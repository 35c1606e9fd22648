// Finds everything that an app needs at launch, starting from its entry. It writes nothing.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "compiler/analysis/stdlib_areas.h"
#include "compiler/report/diagnostics.h"
#include "runtime/payload/app_folder.h"
#include "runtime/resolve/file_system.h"
#include "runtime/resolve/resolver.h"

namespace evpack {

// A module that one of Node's options loads before the entry, from the working directory.
struct Preload {
  std::string specifier;
  bool is_imported = false;
};

struct AppOptions {
  std::string entry;                                  // The real path of a script.
  std::map<std::string, std::string> other_commands;  // Further entries, by name.
  // Absolute globs. An exclusion without a slash matches a name at any depth.
  std::vector<std::string> assets;
  std::vector<std::string> excludes;
  std::string earlier_output;             // It is among the exclusions, and leaves no trace.
  std::vector<std::string> acknowledged;  // The subjects of warnings: as they are, and as absolute globs.
  std::vector<Preload> preloads;
  std::vector<std::string> conditions;
  bool uses_source_maps = false;
  bool finds_own_scripts = false;
  std::string working_folder;
  std::function<void(size_t files)> on_progress;

  void acknowledge(std::string_view folder, const std::string& subject);
};

// Why a file is packed.
struct Reason {
  std::string_view phrase;  // As in "loaded by", which the cause goes on from.
  std::string cause;        // Another file, or empty.
  uint32_t position = 0;    // In that file.
};

struct AppFile {
  std::string name;  // Relative to the virtual root.
  FileKind kind = FileKind::kFile;
  std::string contents;  // A link's are its target.
  bool is_executable = false;
  bool is_module = false;
  std::string source_path;
  Reason reason;
};

// A script among the app's own files.
struct OwnScript {
  enum class Purpose : uint8_t {
    kRun,          // The code is seen to load or start it.
    kMayBeLoaded,  // It is in a folder that the code can reach, and is written as a module.
    kData,         // The code reads it, or it is written for a web page.
  };

  std::string name;
  ModuleFormat format;
  Purpose purpose;
};

struct WorkerScript {
  std::string name;
  std::string task;  // For a package's script: one of the app's that it will load.

  auto operator<=>(const WorkerScript&) const = default;
};

// Something of the app's own that the code can reach, and that may not ship.
struct LeftOut {
  std::string path;  // On this machine.
  std::string_view why;
};

struct AppPackage {
  std::string folder;  // Relative to the virtual root.
  std::string name;
  std::string version;
  std::string license;
  std::string notices;  // The text of its licence files.
};

// Paths are relative to the virtual root, except where it says otherwise.
struct App {
  std::string entry;
  std::map<std::string, std::string> other_commands;
  std::vector<std::string> preloads;            // In the order of the options. Empty for one that is no file.
  std::vector<AppFile> files;                   // With every folder.
  std::map<std::string, std::string> stripped;  // TypeScript modules without their types.
  std::string compiled;                         // JSON about those that were compiled, or empty.
  std::vector<OwnScript> own_scripts;           // If they were asked for.
  StdlibAreas stdlib_areas;
  std::vector<std::string> startup_modules;  // Those that every launch loads.
  std::vector<std::string> startup_builtins;
  bool uses_workers = false;  // It may, through a package too.
  std::set<WorkerScript> worker_scripts;
  std::vector<std::string> addons;
  bool needs_glibc = false;                      // To load addons, or libraries through node:ffi.
  std::vector<std::string> system_libraries;     // The names of those that the addons need from the machine.
  std::vector<std::string> private_key_sources;  // Paths on this machine.
  std::vector<LeftOut> left_out;
  std::vector<AppPackage> packages;
  AppFolderFacts folder;
  std::optional<std::string> classic_use;  // In words: where the app's own code first uses the classic API.
};

// The engine must be initialised. The result is of no use if an error was reported. Throws Failure at a limit.
App collect_app(const AppOptions& options, Diagnostics& diagnostics);

}  // namespace evpack
