// Which snapshot a worker boots: one in which its script's modules are compiled, or else the stdlib's.
#pragma once

#include <string>
#include <string_view>

#include "runtime/core/options.h"
#include "runtime/core/snapshot.h"
#include "runtime/process/environment.h"

namespace evpack {

// For an embedded script. The extension is left out, since a program may give none, or `.js` for TypeScript.
std::string worker_section_of(std::string_view name);

Snapshot& choose_worker_snapshot(const LaunchArguments& launch, const Environment& environment, size_t heap_limit);

}  // namespace evpack
