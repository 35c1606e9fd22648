#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "runtime/fs/operations.h"

namespace evpack::fs {
namespace {

int try_make_directory(const Path& path, uint32_t mode) {
  if (path.is_embedded()) return exists(path) ? UV_EEXIST : UV_EROFS;
  return system_call(mkdir, path.c_str(), mode);
}

// Returns libuv's status.
int make_with_parents(const Path& path, uint32_t mode, std::optional<std::string>& first_made) {
  int status = try_make_directory(path, mode);
  const size_t slash = path.text().find_last_of('/', path.text().find_last_not_of('/'));
  if (status == UV_ENOENT && slash != std::string::npos && slash != 0) {
    status = make_with_parents(Path(path.text().substr(0, slash)), mode, first_made);
    if (status < 0) return status == UV_EEXIST ? UV_ENOTDIR : status;
    status = try_make_directory(path, mode);
  }
  if (status == 0) {
    if (!first_made) first_made = path.text();
    return 0;
  }
  const auto existing = try_stat(path, true);
  if (!existing) return status == UV_EEXIST ? existing.error() : status;
  return S_ISDIR(existing->st_mode) ? 0 : UV_EEXIST;
}

// Another process may be removing the same tree.
void check_removed(int status, const char* syscall, const Path& path) {
  if (status != UV_ENOENT) check_path(status, syscall, path);
}

// It works through descriptors, so a folder swapped for a symlink meanwhile cannot lead it out of the tree.
void remove_tree(int parent, const char* name, const Path& path) {
  const int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (descriptor < 0) {
    const int status = -errno;
    if (unlinkat(parent, name, AT_REMOVEDIR) != 0) check_removed(status, "scandir", path);
    return;
  }
  DirectoryReader reader{Descriptor(descriptor)};
  // Some file systems skip entries if others are removed during the listing.
  for (const DirectoryEntry& entry : reader.rest()) {
    if (entry.type == UV_DIRENT_DIR) {
      remove_tree(descriptor, entry.name.c_str(), path / entry.name);
    } else if (const int status = system_call(unlinkat, descriptor, entry.name.c_str(), 0); status < 0) {
      check_removed(status, "unlink", path / entry.name);
    }
  }
  check_removed(system_call(unlinkat, parent, name, AT_REMOVEDIR), "rmdir", path);
}

bool is_worth_retrying(int status) {
  return status == UV_EBUSY || status == UV_EMFILE || status == UV_ENFILE || status == UV_ENOTEMPTY ||
         status == UV_EPERM;
}

}  // namespace

Failure rename(const Path& from, const Path& to) {
  const bool is_read_only = from.is_embedded() || to.is_embedded();
  return failure_of(is_read_only ? UV_EROFS : system_call(::rename, from.c_str(), to.c_str()), "rename", from, &to);
}

Failure link(const Path& existing, const Path& path) {
  int status = path.is_embedded() ? UV_EROFS : UV_EXDEV;
  if (!path.is_embedded() && !existing.is_embedded()) status = system_call(::link, existing.c_str(), path.c_str());
  return failure_of(status, "link", existing, &path);
}

Failure symlink(const std::string& target, const Path& path) {
  const int status = path.is_embedded() ? UV_EROFS : system_call(::symlink, target.c_str(), path.c_str());
  return failure_of(status, "symlink", Path(target), &path);
}

Failure unlink(const Path& path) {
  require_writable(path, "unlink");
  return failure_of(system_call(::unlink, path.c_str()), "unlink", path);
}

Failure remove_directory(const Path& path) {
  require_writable(path, "rmdir");
  return failure_of(system_call(rmdir, path.c_str()), "rmdir", path);
}

Probed<std::optional<std::string>> make_directory(const Path& path, uint32_t mode, bool recursive) {
  std::optional<std::string> first_made;
  const int status = recursive ? make_with_parents(path, mode, first_made) : try_make_directory(path, mode);
  if (status < 0) return std::unexpected(FileError(status, "mkdir", path));
  return first_made;
}

Name make_temporary_directory(const Path& prefix, Encoding encoding) {
  const Path pattern(prefix.text() + "XXXXXX");
  require_writable(pattern, "mkdtemp");
  std::string name = pattern.text();
  if (mkdtemp(name.data()) == nullptr) throw FileError(-errno, "mkdtemp", pattern);
  return {std::move(name), encoding};
}

Probed<bool> remove(const Path& path, bool recursive, bool force, uint32_t retries, uint32_t retry_delay_ms) {
  const auto found = try_stat(path, false);
  if (force && !found && (found.error() == UV_ENOENT || (recursive && found.error() == UV_ENOTDIR))) return true;
  if (!found) return std::unexpected(FileError(found.error(), "lstat", path));
  const bool is_folder = S_ISDIR(found->st_mode);
  if (is_folder && !recursive) return false;
  require_writable(path, "rm");
  if (!is_folder) {
    check_removed(system_call(::unlink, path.c_str()), "unlink", path);
    return true;
  }
  for (uint32_t attempt = 1;; attempt++) {
    try {
      remove_tree(AT_FDCWD, path.c_str(), path);
      return true;
    } catch (const FileError& error) {
      if (attempt > retries || !is_worth_retrying(error.status())) throw;
      uv_sleep(attempt * retry_delay_ms);
    }
  }
}

}  // namespace evpack::fs
