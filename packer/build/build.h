// `evpack build`, without its command line or its reports.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/graph/app.h"
#include "compiler/report/diagnostics.h"
#include "packer/snapshot/snapshots.h"
#include "runtime/resolve/target.h"

namespace evpack {

enum class OutputFormat : uint8_t { kExecutable, kOci };

// Paths and globs are as the user typed them.
struct BuildOptions {
  std::string entry;
  std::string output;  // Empty to name it after the entry.
  OutputFormat format = OutputFormat::kExecutable;
  std::vector<const Target*> targets = {&kOwnTarget};  // Only an image holds several.
  std::vector<std::string> assets;
  std::vector<std::string> excludes;
  std::vector<std::string> acknowledged;
  std::map<std::string, std::string> default_environment;
  std::vector<std::string> node_options;
  bool hides_source = false;
  std::vector<std::string> kept_sources;
  bool classic = false;
  bool is_small = false;
  bool loads_addons = false;  // Others than those that are packed.
  SnapshotOptions snapshot;
  std::function<void(std::string_view step)> on_progress = [](std::string_view) {};
};

struct BuildResult {
  std::string output;
  uint64_t size = 0;
  size_t modules = 0;
  size_t assets = 0;
  size_t packages = 0;
  std::vector<std::string> own_files;  // Those that are not code, by their paths on this machine.
  std::vector<LeftOut> left_out;
  std::vector<std::string> left_as_text;  // These two are for --hide-source.
  std::vector<std::string> hidden_on_a_guess;
  std::vector<std::string> addons;
  bool needs_glibc = false;
  std::vector<std::string> system_libraries;
  std::vector<std::string> private_keys;
  std::vector<std::string> guards;
  std::vector<std::string> notes;
  std::string explanation;
};

// Empty if it reported an error. The output is then as it was.
std::optional<BuildResult> build(const BuildOptions& options, Diagnostics& diagnostics);

}  // namespace evpack
