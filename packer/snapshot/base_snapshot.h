// The snapshot of the stdlib alone.
#pragma once

#include <string>

namespace evpack {

std::string make_base_snapshot();

}  // namespace evpack
