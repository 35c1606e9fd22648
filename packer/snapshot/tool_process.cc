#include "packer/snapshot/tool_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>

#include "packer/snapshot/confinement.h"
#include "packer/snapshot/memory_file.h"
#include "runtime/payload/payload.h"

namespace evpack {

ToolReply ask_tool(const ToolCommand& tool, std::vector<ArchiveItem>& sections, ArchiveItem request) {
  const MemoryFile input;
  const MemoryFile output;
  const MemoryFile errors;
  // The request borrows a place among the sections, which may be too large to copy.
  sections.push_back(std::move(request));
  write_whole(input, write_archive(sections, kQuickestCompression));
  sections.pop_back();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  int error = 0;
  int status = -1;
  const auto run = [&](bool is_confined) {
    std::vector<const char*> arguments(std::from_range, tool.words | std::views::transform(&std::string::c_str));
    arguments.append_range(std::array<const char*, 3>{"--sandbox", is_confined ? "confined" : nullptr, nullptr});
    const char* variables[] = {"TZ=UTC", nullptr};
    pid_t child = 0;
    error = posix_spawn(&child, arguments[0], &actions, nullptr, const_cast<char**>(arguments.data()),
                        const_cast<char**>(variables));
    if (error == 0) waitpid(child, &status, 0);
  };
  tool.is_emulated ? confine_emulator(run) : run(false);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start the snapshot's process");

  const std::string_view message = map_whole(errors);
  if (status == 0) return {map_whole(output), message};
  throw std::runtime_error(message.empty() ? "the snapshot's process crashed"
                                           : std::string(message.substr(0, message.size() - 1)));
}

void serve_request(bool is_confined, std::string (*answer)()) {
  if (is_confined) rely_on_outer_confinement();
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  replace_payload(map_whole(STDIN_FILENO));
  // V8 prints on standard output.
  const int output = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  write_whole(output, answer());
  _exit(0);
}

}  // namespace evpack
