// Makes an app's snapshots: one for each likely kind of launch, and one that suits any.
#pragma once

#include "packer/snapshot/snapshots.h"

namespace evpack {

// The payload must be the app's, and V8 not yet started.
Snapshots make_variants(const SnapshotOptions& options);

}  // namespace evpack
