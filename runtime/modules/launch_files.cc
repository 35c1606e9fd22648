#include "runtime/modules/launch_files.h"

#include "runtime/binding/binding.h"
#include "runtime/core/sandbox.h"
#include "runtime/fs/embedded.h"

namespace evpack {
namespace {

std::string on_disk(const std::string& path) {
  require_launch("a module on the disk");
  return to_disk_path(path);
}

FileKind kind_of(const EmbeddedTree::Found& found) {
  if (!found) return FileKind::kMissing;
  if ((*found)->kind == Archive::Kind::kSymlink) return FileKind::kSymlink;
  return (*found)->kind == Archive::Kind::kDirectory ? FileKind::kDirectory : FileKind::kFile;
}

std::optional<std::string> contents_of(const EmbeddedTree::Found& found, FileKind expected) {
  if (kind_of(found) != expected) return std::nullopt;
  return embedded_tree().read(**found);
}

}  // namespace

FileKind LaunchFileSystem::kind(const std::string& path) {
  if (is_embedded_path(path)) return kind_of(embedded_tree().find(path));
  return in_sandbox && assume_absent(path) ? FileKind::kMissing : DiskFileSystem::kind(on_disk(path));
}

std::optional<std::string> LaunchFileSystem::read_link(const std::string& path) {
  if (!is_embedded_path(path)) return DiskFileSystem::read_link(on_disk(path));
  return contents_of(embedded_tree().find_link(path), FileKind::kSymlink);
}

std::optional<std::string> LaunchFileSystem::read(const std::string& path) {
  if (!is_embedded_path(path)) return DiskFileSystem::read(on_disk(path));
  return contents_of(embedded_tree().find(path), FileKind::kFile);
}

std::vector<DirectoryEntry> LaunchFileSystem::list(const std::string& path) {
  if (!is_embedded_path(path)) return DiskFileSystem::list(on_disk(path));
  const EmbeddedTree tree = embedded_tree();
  const EmbeddedTree::Found folder = tree.find(path);
  std::vector<DirectoryEntry> entries;
  if (kind_of(folder) != FileKind::kDirectory) return entries;
  for (const auto* entry : tree.list(**folder))
    entries.push_back({std::string(tree.base_name(*entry)), kind_of(entry)});
  return entries;
}

}  // namespace evpack
