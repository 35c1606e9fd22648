// What one of the build's processes reports of a launch: a snapshot for it, or only a Stop.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "packer/snapshot/stop.h"
#include "runtime/core/guards.h"

namespace evpack {

struct Variant {
  Stop stop;
  std::vector<Guard> guards;
  int finished_modules = 0;
  std::string launch_work;  // For --explain.
  std::string snapshot;
  bool starts_itself = false;       // As a child process, with one of the app's scripts.
  bool loads_many_modules = false;  // After the stop.
  std::vector<std::string> worker_starts;
  bool has_begun = true;  // The options are applied and the imports linked, which a preload would have to see.

  std::string encode() const;
  static Variant decode(std::string_view encoded);
};

// But for rare ones, which boot the stdlib's snapshot.
bool suits_all_launches(const auto& guards) { return std::ranges::all_of(guards, &Guard::is_about_files); }

inline Guard node_env_is_unset() { return {Guard::Kind::kVariableUnset, "NODE_ENV"}; }

}  // namespace evpack
