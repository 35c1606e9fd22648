// EVPACK_RECORD_PROFILE: a launch tells the next build which code it ran.
#pragma once

#include <string_view>

namespace evpack {

// Each launch adds this line to the file, and then one for each script: its name, a tab, and its functions' numbers.
inline constexpr std::string_view kProfileHeading = "evpack profile 1";

// A profile names only these, because any other name may have been made from the data of a run.
bool is_packed_script(std::string_view name);

// On the main thread, before the program starts. Throws an Error if the file cannot be written.
void record_profile_if_asked();

}  // namespace evpack
