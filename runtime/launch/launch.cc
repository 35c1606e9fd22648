#include "runtime/launch/launch.h"

#include <absl/strings/str_split.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "runtime/binding/convert.h"
#include "runtime/binding/env.h"
#include "runtime/binding/error.h"
#include "runtime/core/env_file.h"
#include "runtime/core/guards.h"
#include "runtime/core/options.h"
#include "runtime/engine/heap_pages.h"
#include "runtime/engine/random_sequence.h"
#include "runtime/fs/app_folder.h"
#include "runtime/fs/file_uses.h"
#include "runtime/fs/working_directory.h"
#include "runtime/inspector/threads.h"
#include "runtime/launch/profile_recorder.h"
#include "runtime/payload/code_checksum.h"
#include "runtime/payload/commands.h"
#include "runtime/payload/payload.h"
#include "runtime/process/exit.h"
#include "runtime/resolve/paths.h"
#include "runtime/system/clock.h"
#include "runtime/system/privileges.h"
#include "runtime/system/setup.h"
#include "runtime/thread/js_thread.h"

namespace evpack {
namespace {

constexpr std::chrono::milliseconds kLongestUsualStart{50};
constexpr int kBadOptionExitCode = 9;

OptionSource source_of_command_line() { return is_packed_app() ? OptionSource::kApp : OptionSource::kCommandLine; }

LaunchArguments inherited_options(std::string program, std::span<const std::string> command_line = {}) {
  LaunchArguments launch = packed_options();
  launch.program = std::move(program);
  LaunchArguments given = launch;
  parse_node_options(command_line, given, source_of_command_line());
  take_node_options_from_env_files(given.options);
  add_options_of_variables(launch, [](const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr && value == std::string_view("1");
  });
  if (const char* text = std::getenv("NODE_OPTIONS")) {
    parse_node_options(split_option_words(text), launch, OptionSource::kEnvironment);
  }
  return launch;
}

void assist_launch(Snapshot& snapshot) {
  snapshot.decompress_ahead();
  // Reading all the code takes longer than a start, and slows one even from another core.
  std::this_thread::sleep_for(kLongestUsualStart);
  verify_own_code();
  inspector::serve_debug_signals();
}

Snapshot& open_snapshot(std::string_view name) {
  return name == section::kBaseSnapshot ? base_snapshot() : *new Snapshot(name);
}

// Returns, with none of the app's code run, if the snapshot was made on a wrong guess.
void run_from(Snapshot& snapshot, const LaunchArguments& launch) {
  JsThread thread(snapshot, true);
  Env::current().state<LaunchArguments>() = launch;
  restart_random_sequence();
  inspector::list_main_thread();
  const v8::Local<v8::Value> redo = Env::current().hook("redoReads");
  if (redo->IsFunction() && !call_js(redo)->IsTrue())
    return trace_startup("snapshot dropped; a read that was redone is not what it assumes");
  record_profile_if_asked();
  exit_process(thread.run("main"));
}

[[noreturn]] void run_main_thread(std::string snapshot_section, const LaunchArguments& launch) {
  keep_freed_memory();
  Snapshot& snapshot = open_snapshot(snapshot_section);
  if (snapshot.size() > kSnapshotOfBusyStart) use_huge_page_for_malloc();
  set_up_process();
  std::thread(assist_launch, std::ref(snapshot)).detach();
  initialize_engine(launch.engine_flags);
  run_from(snapshot, launch);
  for (;;) {
    snapshot_section = choose_snapshot(launch, snapshot_section);
    run_from(open_snapshot(snapshot_section), launch);
  }
}

void set_default_variables() {
  const Archive::Entry* entry = payload().find(section::kDefaults);
  if (entry == nullptr) return;
  const std::string variables = payload().read(*entry);
  for (const std::string_view variable : absl::StrSplit(variables, '\0', absl::SkipEmpty())) {
    const auto [name, value] = std::pair<std::string, std::string>(absl::StrSplit(variable, absl::MaxSplits('=', 1)));
    setenv(name.c_str(), value.c_str(), /*replace=*/0);
  }
}

void set_up_surroundings() {
  set_default_variables();
  fs::read_app_folder_setting();
  file_guard_holds = fs::files_are_as_built;
}

// As in a command that the app has written into a hook or a crontab, from process.execPath and __filename.
bool is_own_script(std::string_view argument) {
  return argument.starts_with(kVirtualRoot) && !has_raised_privileges() && embedded_tree().find(argument).has_value();
}

// Any user can set the marker. Running the app in its place would make a fork() that forks for ever.
[[noreturn]] void refuse_to_act_as_node() {
  dprintf(STDERR_FILENO,
          "%s: an executable with setuid, setgid or capabilities runs no script but its app, so it cannot be forked. "
          "Use a worker thread, or grant the privileges at launch, as with systemd's AmbientCapabilities=.\n",
          program_invocation_name);
  _exit(kBadOptionExitCode);
}

[[noreturn]] void exit_with_caught() {
  try {
    throw;
  } catch (const DamagedArchive& error) {
    exit_damaged(error);
  } catch (const Error& error) {
    dprintf(STDERR_FILENO, "%s: %s\n", program_invocation_name, error.message().c_str());
    _exit(kBadOptionExitCode);
  }
}

}  // namespace

bool started_as_node(int argc, char** argv) {
  explain_crashes();
  start_clock();
  uv_setup_args(argc, argv);
  constexpr const char* kMarker = "EVPACK_AS_NODE";
  const char* value = std::getenv(kMarker);
  // Through a shell the marker names the executable, because the shell may start other packed apps too.
  const bool is_meant = value != nullptr && (std::string_view(value) == "1" || value == executable_path());
  if (value != nullptr) unsetenv(kMarker);
  if (has_raised_privileges()) {
    if (is_meant) refuse_to_act_as_node();
    drop_untrusted_variables();
  }
  return is_meant;
}

void run_as_node(std::vector<std::string> arguments) try {
  set_up_surroundings();
  fs::enter_inherited_directory();
  std::span words = std::span(arguments).subspan(1);
  LaunchArguments launch = inherited_options(arguments[0], words);
  const size_t option_count = parse_node_options(words, launch, source_of_command_line());
  launch.exec_arguments.assign_range(words.first(option_count));
  words = words.subspan(option_count);
  launch.arguments.assign_range(words.subspan(!words.empty() && words[0] == "--" ? 1 : 0));
  const bool runs_own_app = is_packed_app() && !launch.arguments.empty() &&
                            (choose_command_with_entry(launch.arguments[0]) || is_own_script(launch.arguments[0]));
  run_main_thread(runs_own_app ? choose_snapshot(launch) : std::string(section::kBaseSnapshot), launch);
} catch (...) {
  exit_with_caught();
}

void run_packed_app(int argc, char** argv) try {
  if (argc > 1 && is_own_script(argv[1])) run_as_node({argv, argv + argc});
  set_up_surroundings();
  LaunchArguments launch = inherited_options(argc > 0 ? argv[0] : "");
  choose_command_named(base_name(launch.program));
  launch.arguments.push_back(entry_path());
  if (argc > 1) launch.arguments.insert(launch.arguments.end(), argv + 1, argv + argc);
  run_main_thread(choose_snapshot(launch), launch);
} catch (...) {
  exit_with_caught();
}

}  // namespace evpack
