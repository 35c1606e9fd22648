#include "compiler/graph/package_info.h"

#include <absl/strings/match.h>

#include "compiler/analysis/words.h"
#include "compiler/json.h"
#include "compiler/messages.h"
#include "compiler/resolve/paths.h"
#include "compiler/resolve/resolver.h"

namespace evpack {
namespace {

auto keys_of(const Json& object) { return object.items | std::views::transform(&Json::key); }

// One string, or an array of them. Empty for anything else.
std::optional<std::vector<std::string>> strings_of(const Json& value) {
  if (value.kind == Json::Kind::kString) return std::vector{value.text};
  const auto is_string = [](const Json& item) { return item.kind == Json::Kind::kString; };
  if (value.kind != Json::Kind::kArray || !std::ranges::all_of(value.items, is_string)) return std::nullopt;
  return value.items | std::views::transform(&Json::text) | std::ranges::to<std::vector>();
}

void read_platform(const Json& json, PackageInfo& package) {
  for (const auto& [field, ours] : {std::pair("os", "linux"), {"cpu", "x64"}, {"libc", "glibc"}}) {
    const auto allowed = strings_of(json[field]);
    if (!allowed || allowed->empty()) continue;
    package.is_for_some_platforms = true;
    package.is_for_this_platform &= allowed->front().starts_with('!')
                                        ? !std::ranges::contains(*allowed, absl::StrCat("!", ours))
                                        : std::ranges::contains(*allowed, ours);
  }
}

bool is_for_a_tool(const Json& field) {
  return field.kind == Json::Kind::kObject && !absl::StrContainsIgnoreCase(field.key, "dependencies") &&
         !is_one_of(field.key, {"scripts", "bin", "exports", "imports", "browser", "directories", "repository",
                                "config", "publishConfig", "typesVersions", "evpack"});
}

void read_tool_settings(const std::string& field, const Json& value, PackageInfo& package) {
  if (value.kind == Json::Kind::kString) package.tool_settings.push_back({field, value.key, value.text});
  for (const Json& item : value.items) read_tool_settings(field, item, package);
}

// Returns what is wrong with them, or nothing.
std::string read_settings(const Json& settings, PackageInfo& package) {
  if (settings.kind != Json::Kind::kNull && settings.kind != Json::Kind::kObject) return "it is not an object";
  for (const Json& setting : settings.items) {
    const std::string& key = setting.key;
    if (key != "assets" && key != "exclude") return absl::StrCat("there is no setting \"", key, "\"");
    auto globs = strings_of(setting);
    if (!globs) return absl::StrCat("\"", key, "\" is not a list of strings");
    (key == "assets" ? package.assets : package.excludes) = std::move(*globs);
  }
  return "";
}

}  // namespace

PackageInfo read_package_info(FileSystem& disk, std::string_view folder) {
  const std::string path = resolve_path(folder, "package.json");
  const std::optional<std::string> text = disk.read(path);
  if (!text) return {};
  const auto parsed = parse_json(path, *text);
  if (!parsed) return {.error = parsed.error()};

  const Json& json = *parsed;
  PackageInfo package = {
      .name = json["name"].string(),
      .version = json["version"].string(),
      .license = json["license"].string() + json["license"]["type"].string(),
      .has_binary = json["binary"].kind == Json::Kind::kObject || json["gypfile"].text == "true",
  };
  if (json["bin"].kind == Json::Kind::kString) package.programs[""] = json["bin"].text;
  for (const Json& program : json["bin"].items) package.programs[program.key] = program.string();
  for (const char* field : {"dependencies", "optionalDependencies", "peerDependencies", "peerDependenciesMeta"}) {
    package.dependencies.insert_range(keys_of(json[field]));
  }
  package.optional_dependencies.insert_range(keys_of(json["optionalDependencies"]));
  package.development_dependencies.insert_range(keys_of(json["devDependencies"]));
  read_platform(json, package);
  for (const Json& field : json.items | std::views::filter(is_for_a_tool))
    read_tool_settings(field.key, field, package);
  if (const std::string problem = read_settings(json["evpack"], package); !problem.empty()) {
    package.error = messages::invalid_settings(path, problem);
  }
  return package;
}

std::string nearest_package_folder(FileSystem& disk, std::string_view file) {
  for (std::string_view folder = parent_path(file); base_name(folder) != "node_modules"; folder = parent_path(folder)) {
    if (disk.kind(resolve_path(folder, "package.json")) == FileKind::kFile) return std::string(folder);
    if (folder == "/") break;
  }
  return std::string(parent_path(file));
}

std::string_view installed_package_of(std::string_view path) {
  constexpr std::string_view kFolder = "/node_modules/";
  const size_t found = path.rfind(kFolder);
  if (found == std::string_view::npos) return "";
  const std::string_view name = package_name_of(path.substr(found + kFolder.size()));
  const bool is_package = !name.starts_with('.') && (!name.starts_with('@') || name.contains('/'));
  return is_package ? path.substr(0, found + kFolder.size() + name.size()) : "";
}

}  // namespace evpack
