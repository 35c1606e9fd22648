#include "runtime/worker/worker_snapshot.h"

#include <absl/strings/str_cat.h>

#include <map>
#include <mutex>

#include "runtime/core/guards.h"
#include "runtime/fs/place.h"
#include "runtime/inspector/threads.h"
#include "runtime/payload/commands.h"
#include "runtime/payload/payload.h"
#include "runtime/resolve/paths.h"
#include "runtime/system/clock.h"

namespace evpack {
namespace {

constexpr std::string_view kWorkerSnapshots = "snapshot/worker/";  // Followed by the script's name.
// What is compiled and never run must not take the room that the program has counted on.
constexpr size_t kLeastHeapForEachByte = 16;

const Archive::Entry* find_section(const LaunchArguments& launch) {
  if (launch.arguments.empty() || payload().entries_with_prefix(kWorkerSnapshots).empty()) return nullptr;
  const fs::Place script = fs::locate(fs::Path(launch.arguments[0]), fs::Follow::kYes, fs::Use::kModuleName);
  return script.name ? payload().find(own_section(worker_section_of(*script.name))) : nullptr;
}

// Empty if it suits the worker.
std::string failed_assumption(const LaunchArguments& launch, const Environment& environment) {
  for (const Guard& guard : {Guard{Guard::Kind::kOptionsActAtStart}, Guard{Guard::Kind::kNotedFilesAsBuilt}}) {
    if (!guard.holds(launch)) return guard.describe();
  }
  const auto is_given = [&](const NodeOption& option) { return std::ranges::contains(launch.options, option); };
  if (!std::ranges::all_of(packed_options().options, is_given)) return "execArgv has the build's options";
  // V8 counts blocks only in code that it compiles afterwards, and a debugger would list scripts before they load.
  if (environment.get("NODE_V8_COVERAGE") || inspector::are_workers_watched()) return "nothing inspects the worker";
  return "";
}

Snapshot& open_once(std::string_view section) {
  [[clang::no_destroy]] static std::mutex mutex;
  [[clang::no_destroy]] static std::map<std::string_view, Snapshot> opened;
  const std::scoped_lock lock(mutex);
  return opened.try_emplace(section, section).first->second;
}

}  // namespace

std::string worker_section_of(std::string_view name) {
  return absl::StrCat(kWorkerSnapshots, name.substr(0, name.size() - extension_of(name).size()));
}

Snapshot& choose_worker_snapshot(const LaunchArguments& launch, const Environment& environment, size_t heap_limit) {
  const Archive::Entry* section = find_section(launch);
  if (section == nullptr) return base_snapshot();
  const std::string failed = section->size * kLeastHeapForEachByte > heap_limit
                                 ? "the worker's heap has room to spare"
                                 : failed_assumption(launch, environment);
  if (!failed.empty()) {
    trace_startup("worker's snapshot skipped; it assumes that ", failed);
    return base_snapshot();
  }
  trace_startup("worker boots ", payload().name(*section));
  return open_once(payload().name(*section));
}

}  // namespace evpack
