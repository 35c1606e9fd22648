// Turns an analysed app into the sections of a payload.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/graph/app.h"
#include "packer/build/target_tool.h"
#include "packer/payload/archive_writer.h"

namespace evpack {

std::string virtual_path(std::string_view name);

// The stdlib, with the code caches of those areas, and those parts of ICU's data.
std::vector<ArchiveItem> stdlib_sections(const TargetTool& tool, std::span<const std::string_view> locale_data,
                                         StdlibAreas areas);

// All else that a launch needs, except the app's snapshots. It takes the contents of the app's files.
std::vector<ArchiveItem> app_sections(App& app, const TargetTool& tool, std::span<const std::string> node_options,
                                      const std::map<std::string, std::string>& default_environment);

// What only `evpack inspect` reads.
std::vector<ArchiveItem> description_sections(const App& app, const TargetTool& tool, std::string_view name,
                                              std::span<const std::string> guards);

}  // namespace evpack
