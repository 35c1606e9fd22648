#include "packer/build/sections.h"

#include <absl/strings/str_join.h>
#include <absl/strings/strip.h>
#include <malloc.h>

#include "packer/inspect/reasons.h"
#include "runtime/core/stdlib.h"
#include "runtime/payload/compiled_modules.h"
#include "runtime/payload/payload.h"
#include "runtime/resolve/json_tree.h"

namespace evpack {
namespace {

ArchiveItem take_item(AppFile& file) {
  ArchiveItem item = {.name = file.name, .contents = std::move(file.contents)};
  if (file.kind == FileKind::kDirectory) item.kind = Archive::Kind::kDirectory;
  if (file.kind == FileKind::kSymlink) item.kind = Archive::Kind::kSymlink;
  if (file.is_executable || file.kind != FileKind::kFile) item.mode = 0555;
  return item;
}

Json describe_package(const AppPackage& package) {
  return Json::object(
      {{"name", package.name}, {"version", package.version}, {"license", package.license}, {"folder", package.folder}});
}

}  // namespace

std::string virtual_path(std::string_view name) { return absl::StrCat(kVirtualRoot, "/", name); }

std::vector<ArchiveItem> stdlib_sections(const TargetTool& tool, std::span<const std::string_view> locale_data,
                                         StdlibAreas areas) {
  const auto is_worth_its_size = [&](std::string_view name) {
    return !absl::ConsumePrefix(&name, kStdlibCachePrefix) || is_in_reach(name, areas);
  };
  const Archive stdlib(tool.sections().view(tool.sections().at(section::kStdlib)));
  std::vector<ArchiveItem> sections;
  sections.push_back(nested(section::kStdlib, subset_of(stdlib, is_worth_its_size)));
  for (const std::string_view part : locale_data) sections.push_back(tool.copy_of(part));
  return sections;
}

std::vector<ArchiveItem> app_sections(App& app, const TargetTool& tool, std::span<const std::string> node_options,
                                      const std::map<std::string, std::string>& default_environment) {
  std::vector<ArchiveItem> stripped;
  stripped.reserve(app.stripped.size());
  for (auto& [name, source] : app.stripped) stripped.push_back({name, std::move(source)});

  std::vector<ArchiveItem> sections;
  const auto is_base = [](std::string_view name) { return name == section::kBaseSnapshot; };
  sections.push_back(precompressed(section::kBaseSnapshot, subset_of(tool.sections(), is_base)));
  sections.push_back(nested(
      section::kFiles, write_archive(app.files | std::views::transform(take_item) | std::ranges::to<std::vector>())));
  malloc_trim(0);  // The allocator would keep the room of all those files.
  if (!stripped.empty()) sections.push_back(nested(section::kStrippedSources, write_archive(stripped)));
  if (!app.compiled.empty()) sections.push_back({std::string(section::kCompiledModules), app.compiled});
  sections.push_back({.name = std::string(section::kEntry), .contents = virtual_path(app.entry), .compress = false});
  sections.push_back({std::string(AppFolderFacts::kSection), app.folder.encode()});
  if (!node_options.empty()) sections.push_back({std::string(section::kOptions), absl::StrJoin(node_options, "\n")});
  std::string variables;
  for (const auto& [name, value] : default_environment) variables.append(name).append(1, '=').append(value) += '\0';
  if (!variables.empty()) sections.push_back({std::string(section::kDefaults), std::move(variables)});
  return sections;
}

std::vector<ArchiveItem> description_sections(const App& app, const TargetTool& tool, std::string_view name,
                                              std::span<const std::string> guards) {
  const std::string_view flavour = app.needs_glibc ? "glibc" : "static";
  const Json manifest = Json::object({
      {"name", name},
      {"evpack", EVPACK_VERSION},
      {"target", tool.target().name},
      {"flavour", flavour},
      {"entry", app.entry},
      {"modules", std::ranges::count_if(app.files, &AppFile::is_module)},
      {"guards", Json::array(guards)},
      {"addons", Json::array(app.addons)},
      {"systemLibraries", Json::array(app.system_libraries)},
      {"packages", Json::array(app.packages, describe_package)},
      {"libraries", tool.libraries(flavour)},
  });
  std::vector<ArchiveItem> sections = {{std::string(section::kManifest), manifest.to_text()},
                                       {std::string(kReasonsSection), encode_reasons(app.files)}};
  for (const AppPackage& package : app.packages) {
    if (!package.notices.empty())
      sections.push_back({absl::StrCat(section::kNotices, package.folder), package.notices});
  }
  return sections;
}

}  // namespace evpack
