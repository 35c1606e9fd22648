// Acts out launches in throwaway processes, with every effect faked, to learn what the real ones will need.
#pragma once

#include <optional>

#include "packer/snapshot/own_code.h"
#include "packer/snapshot/snapshots.h"
#include "packer/snapshot/start_profile.h"

namespace evpack {

struct RehearsalPlan {
  const SnapshotOptions& options;
  const LaunchHints& hints;
  Assumptions assumptions;
  bool includes_children = false;  // Only a heap in which nothing of the program has happened suits them.
};

// Nothing if the app crashed the process. This process's heap is unchanged.
std::optional<StartProfile> rehearse(const RehearsalPlan& plan);

}  // namespace evpack
