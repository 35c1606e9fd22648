// --profile: what real launches ran (runtime/launch/profile_recorder.h).
#pragma once

#include <string_view>

#include "packer/snapshot/start_profile.h"

namespace evpack {

// Throws std::runtime_error, with the line that is wrong.
FunctionSet parse_recorded_profile(std::string_view text);

// Scripts that the app no longer has are left out.
void add_recorded(const FunctionSet& recorded, StartProfile& profile);

}  // namespace evpack
