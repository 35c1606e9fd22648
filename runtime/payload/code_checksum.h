// The checksum of the runtime's own machine code and data. docs/payload.md says when it is checked, and why only then.
#pragma once

#include <string>
#include <string_view>

namespace evpack {

// Fills in the checksum of an executable as the linker left it.
void seal_code(std::string& executable);

// Throws DamagedArchive. `after_reading` is given each part of the file that is no longer needed.
void verify_code(std::string_view executable, void (*after_reading)(std::string_view part) = nullptr);

// Ends the process with a message if this executable's code is damaged. Safe in a signal handler.
void verify_own_code();

}  // namespace evpack
