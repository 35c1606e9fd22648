#include "packer/snapshot/snapshots.h"

#include "runtime/payload/payload.h"

namespace evpack {

Snapshots take_snapshots(const std::vector<ArchiveItem>& /*sections*/, const SnapshotOptions& /*options*/) {
  return {.sections = {{std::string(section::kGuards), ""}}};
}

void run_snapshot_process() { std::abort(); }

}  // namespace evpack
