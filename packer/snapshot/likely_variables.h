// Which environment variables a launch will probably have. This affects speed alone.
#pragma once

#include <string_view>

namespace evpack {

// An app's own code reads a variable because its users set it. A package mostly reads switches that few use.
bool is_likely_set(std::string_view name, bool read_by_own_code);

bool is_likely_prefix(std::string_view prefix);

bool describes_terminal(std::string_view name);

}  // namespace evpack
