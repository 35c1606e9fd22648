#include "packer/snapshot/worker_snapshots.h"

#include <format>
#include <list>
#include <map>

#include "packer/snapshot/compiling_ahead.h"
#include "packer/snapshot/fields.h"
#include "packer/snapshot/rehearsal.h"
#include "packer/snapshot/script_calls.h"
#include "runtime/resolve/json_tree.h"
#include "runtime/resolve/paths.h"
#include "runtime/worker/worker_snapshot.h"

namespace evpack {
namespace {

constexpr size_t kMostScripts = 8;
constexpr size_t kMostStartsOfScript = 4;
constexpr std::string_view kNoteOfWorker = "worker";

struct Script {
  std::string path;
  std::vector<Json> starts;
};

bool is_same(const Json& one, const Json& other) {
  return one.key == other.key && one.text == other.text && std::ranges::equal(one.items, other.items, is_same);
}

// A start is noted again with each message that is sent to the worker.
bool goes_on_from(const Json& later, const Json& earlier) {
  return std::ranges::starts_with(later.items, earlier.items, is_same);
}

// By the names of their sections.
std::map<std::string, Script> scripts_of(const std::vector<std::string>& notes) {
  std::map<std::string, Script> scripts;
  for (const std::string& note : notes) {
    const JsonReading reading = read_json(note, SIZE_MAX);
    if (!reading.is_whole) continue;
    const Json& start = reading.root;
    const std::string& path = start.items[1].text;
    if (path == kVirtualRoot || !is_within(path, kVirtualRoot)) continue;
    const std::string section = worker_section_of(path.substr(kVirtualRoot.size() + 1));
    if (scripts.size() == kMostScripts && !scripts.contains(section)) continue;
    std::vector<Json>& starts = scripts.try_emplace(section, path).first->second.starts;
    if (std::ranges::any_of(starts, [&](const Json& known) { return goes_on_from(known, start); })) continue;
    std::erase_if(starts, [&](const Json& known) { return goes_on_from(start, known); });
    if (starts.size() < kMostStartsOfScript) starts.push_back(start);
  }
  return scripts;
}

StartProfile rehearse_starts(const Script& script) {
  std::list<Child> rehearsals;
  for (const Json& start : script.starts) {
    rehearsals.emplace_back([&] {
      call_stdlib("internal/snapshot/stand_in_parent", "startAsWorker", start.to_text());
      return rehearse({SnapshotOptions(), LaunchHints()}).value_or({}).encode();
    });
  }
  StartProfile profile;
  for (Child& rehearsal : rehearsals) profile.add(rehearsal.result().transform(StartProfile::decode).value_or({}));
  return profile;
}

// Empty if no rehearsal came to anything.
std::string snapshot_for(const Script& script, HeapBuilder& heap, const NoLaunchState& watcher) {
  call_js(Env::current().hook("beforeSnapshot"));
  discard_bytecode();
  const StartProfile profile = rehearse_starts(script);
  if (profile.notes.empty()) return "";
  prepare_noted_modules(profile);
  compile_rehearsed_functions(profile);
  watcher.throw_if_used();
  return heap.finish_for_any_thread(profile.patterns);
}

// A snapshot for each script, in order.
std::string snapshots_for(std::string_view request, HeapBuilder& heap, const NoLaunchState& watcher) {
  std::list<Child> makers;
  for (const auto& [section, script] : scripts_of(split_fields(request)))
    makers.emplace_back([&] { return snapshot_for(script, heap, watcher); });
  std::vector<std::string> snapshots;
  for (Child& maker : makers) snapshots.push_back(maker.result().value_or(""));
  return join_fields(snapshots);
}

}  // namespace

std::string guessed_worker_start(std::string_view script, std::string_view task) {
  Json start = Json::array(std::array{kNoteOfWorker, script});
  if (!task.empty()) start.items.push_back(Json::object({{"task", task}}));
  return start.to_text();
}

std::vector<std::string> worker_starts_in(const std::vector<std::string>& notes) {
  const std::string beginning = std::format(R"(["{}",)", kNoteOfWorker);
  return {std::from_range, notes | std::views::filter([&](const auto& note) { return note.starts_with(beginning); })};
}

WorkerSnapshots::WorkerSnapshots(HeapBuilder& heap, const NoLaunchState& watcher)
    : maker_([&] { return snapshots_for(map_whole(request_), heap, watcher); }) {}

void WorkerSnapshots::add_to(Snapshots& snapshots, std::vector<std::string> starts,
                             const std::vector<Variant>& variants) {
  for (const Variant& variant : variants) starts.append_range(variant.worker_starts);
  const std::map<std::string, Script> scripts = scripts_of(starts);
  if (scripts.empty()) return;
  write_whole(request_, join_fields(starts));
  maker_.call();
  std::vector<std::string> made = split_fields(maker_.result().value_or(""));
  for (auto [named, snapshot] : std::views::zip(scripts, made)) {
    const auto& [section, script] = named;
    snapshots.explanation += std::format("The worker {} has {} snapshot of its own.\n",
                                         script.path.substr(kVirtualRoot.size() + 1), snapshot.empty() ? "no" : "a");
    if (!snapshot.empty()) snapshots.sections.push_back({section, std::move(snapshot)});
  }
}

}  // namespace evpack
