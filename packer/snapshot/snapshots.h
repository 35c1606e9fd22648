// The build pass that rehearses an app's start and makes its snapshots, in sandboxed child processes.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "packer/payload/archive_writer.h"
#include "packer/snapshot/tool_process.h"
#include "runtime/engine/evaluation/sourceless_code.h"

namespace evpack {

struct SnapshotOptions {
  bool evaluate = true;         // False with --no-evaluate: no app code runs in the build.
  bool snapshot_entry = false;  // --snapshot-entry
  bool check_bytecode = false;  // --check-bytecode
  std::vector<std::string> warmup_arguments;
  std::map<std::string, std::string> expected_environment;
  std::string recorded_profile;  // The text of --profile.
  // From the analysis: what to compile and initialise when the start cannot be rehearsed.
  std::vector<std::string> startup_modules;  // Virtual paths.
  std::vector<std::string> builtin_modules;  // Without "node:".
  bool uses_workers = false;
  std::vector<std::string> worker_starts;  // From guessed_worker_start().
};

struct Snapshots {
  std::vector<ArchiveItem> sections;  // To add to the payload.
  std::vector<std::string> guards;    // In words, for the manifest.
  std::vector<std::string> notes;     // For the summary.
  std::string explanation;            // For --explain.
};

// With these, each launch boots the stdlib's snapshot.
Snapshots no_app_snapshots();

// `sections` holds the stdlib, files, stripped sources and entry, and is left as it was. Throws std::runtime_error with
// a message for the user.
Snapshots take_snapshots(std::vector<ArchiveItem>& sections, const SnapshotOptions& options, const ToolCommand& tool);

struct ModuleText {
  std::string_view text;
  ModuleFormat format;
};

// For --hide-source. `sections` holds ICU's data, which the parser needs for patterns. Throws as take_snapshots() does.
std::vector<SourcelessCode> take_bytecode(std::vector<ArchiveItem>& sections, std::span<const ModuleText> modules,
                                          const ToolCommand& tool);

// What `evpack --sandbox` does. Those two start that process.
[[noreturn]] void run_snapshot_process(bool is_confined);

}  // namespace evpack
