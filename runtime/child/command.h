// Starts a child process. It shares this one's memory until it execs, so the cost does not grow with the heap,
// as that of libuv's fork() does.
#pragma once

#include <sys/types.h>

#include <expected>
#include <optional>
#include <string>
#include <vector>

#include "runtime/binding/convert.h"
#include "runtime/fs/descriptor.h"

namespace evpack::child {

struct Command {
  // In `stdio`, in place of a descriptor to pass on. As in internal/child_process/stdio.
  static constexpr int kIgnore = -1;
  static constexpr int kPipe = -2;

  std::string file;
  // If set, the program is the open file at this place of `stdio`.
  std::optional<int> program_slot;
  std::vector<std::string> arguments;
  std::vector<std::string> environment;
  std::optional<std::string> directory;
  std::vector<int> stdio;
  std::optional<uid_t> user;
  std::optional<gid_t> group;
  bool is_detached;
};

struct Child {
  pid_t pid;
  // This process's end for each kPipe of `stdio`, at the same place.
  std::vector<fs::Descriptor> pipes;
};

// A failure is libuv's status.
std::expected<Child, int> start(const Command& command);

}  // namespace evpack::child

template <>
struct evpack::FromJs<evpack::child::Command> {
  static child::Command read(v8::Local<v8::Value> value);
};
