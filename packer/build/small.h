// What --small does to the payload. packer/payload/runtime_packing.h does the rest.
#pragma once

#include <vector>

#include "packer/payload/archive_writer.h"

namespace evpack {

// Drops the stdlib's code caches, and compresses the nested archives again. Their other entries keep their numbers.
void shrink_sections(std::vector<ArchiveItem>& sections);

}  // namespace evpack
