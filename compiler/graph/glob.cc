#include "compiler/graph/glob.h"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fnmatch.h>

#include "compiler/resolve/paths.h"

namespace evpack {
namespace {

using Segments = std::span<const std::string>;

std::vector<std::string> split(std::string_view path) { return absl::StrSplit(path, '/', absl::SkipEmpty()); }

std::string escaped(std::string_view text) {
  return absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"*", "\\*"}, {"?", "\\?"}, {"[", "\\["}, {"{", "\\{"}});
}

// Empty if the segment has a wildcard.
std::optional<std::string> literal_of(std::string_view segment) {
  std::string literal;
  for (size_t i = 0; i < segment.size(); i++) {
    if (std::string_view("*?[").contains(segment[i])) return std::nullopt;
    if (segment[i] == '\\' && i + 1 < segment.size()) i++;
    literal += segment[i];
  }
  return literal;
}

void expand(FileSystem& disk, const GlobMatch& at, Segments rest, std::vector<GlobMatch>& matches) {
  if (disk.kind(at.path) == FileKind::kMissing) return;
  if (rest.empty() || (rest.size() == 1 && rest.front() == "**")) return matches.push_back(at);
  const std::string& segment = rest.front();
  if (const auto literal = literal_of(segment)) {
    return expand(disk, {resolve_path(at.path, *literal), true}, rest.subspan(1), matches);
  }
  if (segment == "**") expand(disk, at, rest.subspan(1), matches);
  for (const auto& [name, kind] : disk.list(at.path)) {
    const GlobMatch child = {resolve_path(at.path, name), name == segment};
    if (segment != "**") {
      const bool is_match = child.is_named || fnmatch(segment.c_str(), name.c_str(), FNM_PERIOD) == 0;
      if (is_match) expand(disk, child, rest.subspan(1), matches);
    } else if (kind == FileKind::kDirectory && !name.starts_with('.') && name != "node_modules") {
      expand(disk, child, rest, matches);
    }
  }
}

bool covers(Segments glob, Segments path) {
  if (glob.empty()) return true;
  if (glob.front() == "**") return covers(glob.subspan(1), path) || (!path.empty() && covers(glob, path.subspan(1)));
  return !path.empty() &&
         (glob.front() == path.front() || fnmatch(glob.front().c_str(), path.front().c_str(), 0) == 0) &&
         covers(glob.subspan(1), path.subspan(1));
}

}  // namespace

std::string absolute_glob(std::string_view folder, std::string_view glob) {
  return resolve_path(escaped(folder), glob);
}

std::string absolute_exclusion(std::string_view folder, std::string_view glob) {
  if (glob.ends_with('/')) glob.remove_suffix(1);
  return !glob.contains('/') || glob.starts_with("**/") ? absl::StrCat("**/", glob) : absolute_glob(folder, glob);
}

std::vector<std::string> expand_braces(std::string_view glob) {
  size_t open = std::string_view::npos;
  for (size_t i = 0; i < glob.size(); i++) {
    if (glob[i] == '\\') {
      i++;
    } else if (glob[i] == '{') {
      open = i;
    } else if (glob[i] == '}' && open != std::string_view::npos) {
      std::vector<std::string> globs;
      for (const std::string_view choice : absl::StrSplit(glob.substr(open + 1, i - open - 1), ',')) {
        globs.append_range(expand_braces(absl::StrCat(glob.substr(0, open), choice, glob.substr(i + 1))));
      }
      return globs;
    }
  }
  return {std::string(glob)};
}

std::vector<GlobMatch> expand_glob(FileSystem& disk, std::string_view glob) {
  std::vector<GlobMatch> matches;
  for (const std::string& choice : expand_braces(glob)) expand(disk, {"/", true}, split(choice), matches);
  return matches;
}

bool glob_covers(std::string_view glob, std::string_view path) { return covers(split(glob), split(path)); }

bool matches_pattern(std::string_view pattern, std::string_view text) {
  const std::vector<std::string_view> pieces = absl::StrSplit(pattern, '*');
  if (pieces.size() == 1) return pattern == text;
  if (!text.starts_with(pieces.front())) return false;
  text.remove_prefix(pieces.front().size());
  for (const std::string_view piece : std::span(pieces).subspan(1, pieces.size() - 2)) {
    const size_t found = text.find(piece);
    if (found == std::string_view::npos) return false;
    text.remove_prefix(found + piece.size());
  }
  return text.ends_with(pieces.back());
}

}  // namespace evpack
