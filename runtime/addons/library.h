// Opens a shared library, on the disk or among the embedded files.
#pragma once

#include <string>

#include "runtime/binding/error.h"

namespace evpack::addons {

inline Error load_failure(std::string message) { return {"ERR_DLOPEN_FAILED", std::move(message)}; }

// Returns dlopen()'s handle, or throws. A library stays loaded until the process ends.
void* open_library(const std::string& path, int flags);

}  // namespace evpack::addons
