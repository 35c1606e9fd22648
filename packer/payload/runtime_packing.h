// Compresses a runtime for --small. runtime/payload/unpack.cc undoes it at launch.
#pragma once

#include <string>
#include <string_view>

namespace evpack {

// Gives a runtime for attach_payload(). It takes many seconds. Throws DamagedArchive.
std::string pack_runtime(std::string_view runtime);

}  // namespace evpack
