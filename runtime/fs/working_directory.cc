#include "runtime/fs/working_directory.h"

#include <atomic>

#include "runtime/fs/path.h"

namespace evpack::fs {
namespace {

constinit std::atomic<const Archive::Entry*> current_folder = nullptr;

}  // namespace

std::optional<std::string> embedded_working_directory() {
  const Archive::Entry* folder = current_folder;
  return folder != nullptr ? std::optional(embedded_tree().path_of(*folder)) : std::nullopt;
}

int change_working_directory(const std::string& text) {
  const Path path(text);
  if (!path.is_embedded()) {
    const int status = uv_chdir(path.c_str());
    if (status == 0) current_folder = nullptr;
    return status;
  }
  const EmbeddedTree::Found found = embedded_tree().find(path.text());
  if (!found) return found.error();
  if ((*found)->kind != Archive::Kind::kDirectory) return UV_ENOTDIR;
  current_folder = *found;
  return 0;
}

}  // namespace evpack::fs
