// Gives this process's heap what rehearsed launches were seen to need, without running any app code.
#pragma once

#include "packer/snapshot/start_profile.h"

namespace evpack {

// Initialises the stdlib's modules, and finds and compiles the app's. The scripts that are `kept` keep their bytecode.
void prepare_noted_modules(const StartProfile& profile);

// The last step before the heap is saved.
void compile_rehearsed_functions(const StartProfile& profile);

}  // namespace evpack
