// Templates, schemas and fonts name other files, each in a syntax of its own. This finds them without knowing any.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "compiler/resolve/file_system.h"

namespace evpack {

// The files that the text names relative to itself. For the app's own file, only those of the same type count, and the
// pages and scripts after a word such as "include". Those may also start at a folder above it, up to `project`.
std::set<std::string> find_includes(FileSystem& disk, std::string_view path, std::string_view text,
                                    std::string_view project);

}  // namespace evpack
