// The embedded files as a read-only tree under kVirtualRoot. Any thread may use it.
#pragma once

#include <cstdint>
#include <expected>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/payload/payload.h"

namespace evpack {

inline constexpr std::string_view kVirtualRootName = kVirtualRoot.substr(1);

// Whether the path is absolute and, once "." and ".." are resolved as text, is kVirtualRoot or under it.
bool is_embedded_path(std::string_view path);

// The path for the kernel, which cannot follow one that passes through kVirtualRoot and leaves it by "..".
std::string to_disk_path(std::string path);

// Methods that take a path need one for which is_embedded_path() holds. A failure is libuv's status:
// UV_ENOENT, UV_ENOTDIR or UV_ELOOP. A damaged archive ends the process.
class EmbeddedTree {
 public:
  using Entry = Archive::Entry;
  using Found = std::expected<const Entry*, int>;

  explicit EmbeddedTree(const Archive& archive) : archive_(archive) {}

  // As stat() and lstat() do: the second returns a final symlink itself.
  Found find(std::string_view path) const { return walk(path, true); }
  Found find_link(std::string_view path) const { return walk(path, false); }

  // The absolute path, free of symlinks: path_of(**find(path)) is realpath().
  std::string path_of(const Entry& entry) const;
  std::string_view base_name(const Entry& entry) const;
  // Unique in the tree, and never 0.
  uint64_t inode(const Entry& entry) const;

  // A folder's direct children, sorted by name.
  std::vector<const Entry*> list(const Entry& folder) const;

  // A file's contents or a symlink's target. The range of the second form must lie within the entry.
  std::string read(const Entry& entry) const;
  void read(const Entry& entry, uint64_t offset, std::span<char> out) const;

  const Archive& archive() const { return archive_; }

 private:
  Found walk(std::string_view path, bool follow_last) const;
  std::string_view name_of(const Entry& entry) const;

  const Archive& archive_;
};

inline EmbeddedTree embedded_tree() { return EmbeddedTree(embedded_files()); }

}  // namespace evpack
