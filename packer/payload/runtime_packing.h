// Compresses a runtime's code and constants: docs/payload.md.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "packer/payload/archive_writer.h"

namespace evpack {

// The two halves of the static runtime as it was linked: an executable that is yet to be sealed, and the entries from
// which runtime/payload/deferred_code.cc restores the rest.
std::string without_deferred_code(std::string_view linked);
std::vector<ArchiveItem> deferred_code(std::string_view linked);

// For --small: gives a runtime for attach_payload(), which runtime/payload/unpack.cc restores at launch. It takes many
// seconds. Throws DamagedArchive.
std::string pack_runtime(std::string_view runtime);

}  // namespace evpack
