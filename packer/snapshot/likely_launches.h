// Probes and evaluates an app for each likely kind of launch. What they have in common is run once.
#pragma once

#include <functional>
#include <vector>

#include "packer/snapshot/assumptions.h"
#include "packer/snapshot/child.h"
#include "packer/snapshot/evaluation.h"
#include "packer/snapshot/variant.h"

namespace evpack {

// Called in a confined process, once evaluation has come to the Stop.
using SaveVariant = std::function<Variant(Evaluation& evaluation, const Stop& stop)>;

// The first is for `baseline`. The others differ from it only in what its code was seen to read. One has no snapshot
// if there was nothing to evaluate, and there is none if the first probe crashed. `fallback` is called on as soon
// as a guard shows that some launches will need it. Without one, a snapshot is made even if the stop is at the very
// start.
std::vector<Variant> evaluate_likely_launches(const Assumptions& baseline, const SaveVariant& save,
                                              const Standby* fallback);

}  // namespace evpack
