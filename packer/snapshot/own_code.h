// What the app's own scripts suggest about a real launch. A rehearsal acts on it, so a wrong hint costs only time.
#pragma once

#include <string>
#include <vector>

#include "packer/snapshot/assumptions.h"

namespace evpack {

struct LaunchHints {
  Assumptions::Variables settings;  // Made-up values for the variables that a deployment has to set.
  std::vector<std::string> routes;  // What a client may ask a server for.
  bool is_command = false;
};

// In the installed package that the entry is in, or like the entry in none. `path` may be a URL.
bool is_own_script(std::string_view path);

LaunchHints hints_from_own_code();

}  // namespace evpack
