// What rehearsed launches were seen to need.
#pragma once

#include <string>
#include <vector>

#include "packer/snapshot/assumptions.h"
#include "runtime/engine/evaluation/heap_surgery.h"
#include "runtime/engine/evaluation/patterns.h"

namespace evpack {

struct Scenario {
  std::vector<std::string> arguments;  // From the script on.
  Assumptions::Variables variables;
};

struct StartProfile {
  std::vector<std::string> notes;  // For internal/snapshot/prepare.
  FunctionSet functions;
  FunctionSet located;  // For prepare_positions().
  PatternUses patterns;

  std::string failure;             // Why the launch ended early, for --explain.
  bool lacked_setting = false;     // It read one of LaunchHints::settings, and found it unset.
  std::vector<Scenario> children;  // The processes that it started with one of the app's scripts.

  // Takes on what the other needs, but not how it went.
  void add(const StartProfile& other);

  std::string encode() const;
  static StartProfile decode(std::string_view encoded);
};

}  // namespace evpack
