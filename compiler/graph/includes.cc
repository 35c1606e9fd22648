#include "compiler/graph/includes.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "compiler/analysis/words.h"
#include "compiler/graph/file_types.h"
#include "compiler/graph/package_info.h"
#include "compiler/resolve/paths.h"

namespace evpack {
namespace {

constexpr size_t kLargestText = 256 << 10;

// Settings name credentials as readily as they name more settings.
bool may_name_secrets(std::string_view extension, std::string_view text) {
  if (is_one_of(extension, {".yaml", ".yml"})) return !text.contains("$ref");
  return is_one_of(extension, {"", ".json", ".env", ".txt", ".toml", ".ini", ".conf", ".properties"});
}

}  // namespace

std::set<std::string> find_includes(FileSystem& disk, std::string_view path, std::string_view text,
                                    std::string_view project) {
  const std::string_view package = installed_package_of(path);
  const std::string_view own_extension = extension_of(path);
  if (text.size() > kLargestText || text.contains('\0') || base_name(path) == "package.json") return {};
  if (package.empty() && may_name_secrets(own_extension, text)) return {};

  std::set<std::string> found;
  std::string_view previous;
  for (const std::string_view word :
       absl::StrSplit(text, absl::ByAnyChar(" \t\r\n\"'`()<>{}[],;:=#?"), absl::SkipEmpty())) {
    const bool follows_keyword =
        is_one_of(std::exchange(previous, word), {"include", "extends", "import", "@import", "@use", "render"});
    const std::string name = absl::StrCat(word, follows_keyword && extension_of(word).empty() ? own_extension : "");
    const std::string_view extension = extension_of(name);
    if (name.starts_with('/') || extension.size() < 2 || !absl::ascii_isalpha(extension[1])) continue;
    if (package.empty() && extension != own_extension && !(follows_keyword && is_content_path(name))) continue;
    for (std::string_view start = parent_path(path);; start = parent_path(start)) {
      std::string file = resolve_path(start, name);
      if ((package.empty() || is_within(file, package)) && disk.kind(file) == FileKind::kFile) {
        found.insert(std::move(file));
        break;
      }
      if (!package.empty() || !follows_keyword || start == project || !is_within(start, project)) break;
    }
  }
  return found;
}

}  // namespace evpack
