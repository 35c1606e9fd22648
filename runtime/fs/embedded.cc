#include "runtime/fs/embedded.h"

#include <absl/strings/str_cat.h>
#include <uv.h>

#include <algorithm>
#include <filesystem>

namespace evpack {
namespace {

constexpr int kMaxSymlinks = 40;  // Linux's limit.
constexpr Archive::Entry kRoot{.kind = Archive::Kind::kDirectory, .mode = 0755};

// Removes the next component from `rest`, with the slashes before it.
std::string_view take_component(std::string_view& rest) {
  rest.remove_prefix(std::min(rest.find_first_not_of('/'), rest.size()));
  const std::string_view component = rest.substr(0, rest.find('/'));
  rest.remove_prefix(component.size());
  return component;
}

bool mentions_root(std::string_view path) { return path.starts_with('/') && path.contains(kVirtualRoot); }

// What follows the component by which the path enters the root for the last time, if it stays there.
std::optional<std::string_view> part_under_root(std::string_view path) {
  if (!mentions_root(path)) return std::nullopt;
  std::optional<std::string_view> inside;
  size_t depth = 0;
  while (!path.empty()) {
    const std::string_view component = take_component(path);
    if (component.empty() || component == ".") continue;
    if (component == "..") {
      if (depth > 0) depth--;
      if (depth == 0) inside.reset();
    } else if (depth++ == 0 && component == kVirtualRootName) {
      inside = path;
    }
  }
  return inside;
}

void drop_last_component(std::string& name) {
  const size_t slash = name.rfind('/');
  name.resize(slash == std::string::npos ? 0 : slash);
}

}  // namespace

bool is_embedded_path(std::string_view path) { return part_under_root(path).has_value(); }

std::string to_disk_path(std::string path) {
  if (!path.starts_with(kVirtualRoot) || !path.contains("/..")) return path;
  return std::filesystem::path(path).lexically_normal();
}

EmbeddedTree::Found EmbeddedTree::walk(std::string_view path, bool follow_last) const {
  std::optional<std::string_view> inside = part_under_root(path);
  if (!inside || archive_.entries().empty()) return std::unexpected(UV_ENOENT);
  std::string_view rest = *inside;

  // Most paths are already the name of an entry.
  const Entry* entry = rest.empty() ? &kRoot : archive_.find(rest.substr(1));
  if (entry != nullptr && (entry->kind != Archive::Kind::kSymlink || !follow_last)) return entry;

  std::string folder;    // The name of `entry` while it is a folder.
  std::string expanded;  // Owns `rest` once a symlink has been followed.
  entry = &kRoot;
  for (int links = 0; !rest.empty();) {
    if (entry->kind != Archive::Kind::kDirectory) return std::unexpected(UV_ENOTDIR);
    const std::string_view component = take_component(rest);
    if (component.empty() || component == ".") continue;
    if (component == "..") {
      if (folder.empty()) return std::unexpected(UV_ENOENT);
      drop_last_component(folder);
    } else {
      absl::StrAppend(&folder, folder.empty() ? "" : "/", component);
    }
    entry = folder.empty() ? &kRoot : archive_.find(folder);
    if (entry == nullptr) return std::unexpected(UV_ENOENT);
    if (entry->kind != Archive::Kind::kSymlink || (rest.empty() && !follow_last)) continue;

    if (++links > kMaxSymlinks) return std::unexpected(UV_ELOOP);
    rest = expanded = absl::StrCat(read(*entry), rest);
    drop_last_component(folder);
    if (rest.starts_with('/')) {
      if (inside = part_under_root(rest); !inside) return std::unexpected(UV_ENOENT);
      rest = *inside;
      folder.clear();
    }
    entry = folder.empty() ? &kRoot : archive_.find(folder);
  }
  return entry;
}

std::string_view EmbeddedTree::name_of(const Entry& entry) const {
  return &entry == &kRoot ? "" : archive_.name(entry);
}

std::string EmbeddedTree::path_of(const Entry& entry) const {
  return absl::StrCat(kVirtualRoot, &entry == &kRoot ? "" : "/", name_of(entry));
}

std::string_view EmbeddedTree::base_name(const Entry& entry) const {
  const std::string_view name = &entry == &kRoot ? kVirtualRootName : name_of(entry);
  return name.substr(name.rfind('/') + 1);
}

uint64_t EmbeddedTree::inode(const Entry& entry) const {
  return &entry == &kRoot ? 1 : &entry - archive_.entries().data() + 2;
}

std::vector<const Archive::Entry*> EmbeddedTree::list(const Entry& folder) const {
  const std::string prefix = &folder == &kRoot ? "" : absl::StrCat(name_of(folder), "/");
  std::vector<const Entry*> children;
  for (std::span<const Entry> rest = archive_.entries_with_prefix(prefix); !rest.empty();) {
    const std::string_view name = archive_.name(rest.front());
    const size_t slash = name.find('/', prefix.size());
    if (slash == std::string_view::npos) {
      if (!name.empty()) children.push_back(&rest.front());
      rest = rest.subspan(1);
    } else {
      rest = rest.subspan(archive_.entries_with_prefix(name.substr(0, slash + 1)).size());
    }
  }
  return children;
}

std::string EmbeddedTree::read(const Entry& entry) const {
  std::string contents(entry.size, '\0');
  read(entry, 0, contents);
  return contents;
}

void EmbeddedTree::read(const Entry& entry, uint64_t offset, std::span<char> out) const {
  try {
    archive_.read(entry, offset, out);
  } catch (const DamagedArchive& error) {
    exit_damaged(error);
  }
}

}  // namespace evpack
