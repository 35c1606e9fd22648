// Lets `evpack run` ask of one file what the build asks of a whole app: whether it uses the classic API.
#pragma once

#include <string_view>

namespace evpack {

// The answer takes the compiler, so only the tool sets this. A packed app was told by its build.
inline constinit bool (*classic_detector)(std::string_view source, bool has_own_puts, bool has_posix_package) = nullptr;

}  // namespace evpack
