// --snapshot-entry: the whole entry runs in the build, and v8.startupSnapshot says what the launch does.
#pragma once

#include "packer/snapshot/assumptions.h"

namespace evpack {

// Throws std::runtime_error if the entry fails or leaves something that a snapshot cannot hold.
void run_entry_at_build(const Assumptions& assumptions);

}  // namespace evpack
