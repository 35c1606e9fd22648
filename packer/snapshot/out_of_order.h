// Evaluates the modules that load after the stop, in subtrees that a launch adopts if it finds what they found.
#pragma once

#include <span>
#include <string>

#include "packer/snapshot/assumptions.h"
#include "packer/snapshot/start_profile.h"

namespace evpack {

// How many modules the rehearsal loaded.
int count_loads(std::span<const std::string> notes);

// For a heap that Evaluation::run_to_stop() has left, in which all that the rehearsal noted is prepared. Returns lines
// for
// --explain.
std::string evaluate_out_of_order(std::span<const std::string> notes, const Assumptions& assumptions);

// No rehearsal has adopted anything.
void add_adoption(StartProfile& profile);

}  // namespace evpack
