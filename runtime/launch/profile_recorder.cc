#include "runtime/launch/profile_recorder.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <fcntl.h>
#include <uv.h>

#include <cstdlib>
#include <cstring>

#include "runtime/binding/env.h"
#include "runtime/binding/error.h"
#include "runtime/binding/system.h"
#include "runtime/core/stdlib.h"
#include "runtime/engine/compiled_functions.h"
#include "runtime/payload/payload.h"
#include "runtime/process/exit.h"
#include "runtime/resolve/paths.h"

namespace evpack {
namespace {

// A service is usually ended by a signal, and by then has run more than its start.
constexpr uint64_t kLongestRecordingMs = 10'000;

constinit int profile_file = -1;

void write_profile() {
  if (profile_file < 0) return;
  std::string text = absl::StrCat(kProfileHeading, "\n");
  for (const auto& [script, numbers] : compiled_functions()) {
    if (is_packed_script(script)) absl::StrAppend(&text, script, "\t", absl::StrJoin(numbers, " "), "\n");
  }
  if (const int status = write_fully(std::exchange(profile_file, -1), text); status < 0)
    dprintf(STDERR_FILENO, "%s: cannot write to EVPACK_RECORD_PROFILE: %s\n", program_invocation_name,
            uv_strerror(status));
}

}  // namespace

bool is_packed_script(std::string_view name) {
  if (name.starts_with("node:"))
    return stdlib_archive().find(absl::StrCat(kStdlibSourcePrefix, name.substr(5))) != nullptr;
  const std::string path = name.starts_with("file://") ? percent_decode(name.substr(7)) : std::string(name);
  return path.size() > kVirtualRoot.size() && path.starts_with(kVirtualRoot) &&
         path.find_first_of("\t\r\n") == std::string::npos &&
         embedded_files().find(path.substr(kVirtualRoot.size() + 1)) != nullptr;
}

void record_profile_if_asked() {
  const char* path = std::getenv("EVPACK_RECORD_PROFILE");
  if (path == nullptr || *path == '\0') return;
  profile_file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (profile_file < 0)
    throw Error("", absl::StrCat("cannot open ", path, ", which EVPACK_RECORD_PROFILE names: ", std::strerror(errno)));
  Env& env = Env::current();
  env.state<ThreadExit>().at_process_exit.emplace_back(write_profile);
  static uv_timer_t timer;
  uv_timer_init(env.loop(), &timer);
  uv_timer_start(&timer, [](uv_timer_t* /*timer*/) { write_profile(); }, kLongestRecordingMs, 0);
  uv_unref(reinterpret_cast<uv_handle_t*>(&timer));
}

}  // namespace evpack
