// The working directory, which may be an embedded folder although the kernel's cannot.
#pragma once

#include <optional>
#include <string>

namespace evpack::fs {

// Set only after a change of directory into the embedded files. Any thread may read it.
std::optional<std::string> embedded_working_directory();

// Returns libuv's status.
int change_working_directory(const std::string& path);

}  // namespace evpack::fs
