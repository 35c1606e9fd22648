#include "runtime/fs/path.h"

#include <absl/strings/str_cat.h>

#include <filesystem>

#include "runtime/binding/binding.h"
#include "runtime/binding/system.h"
#include "runtime/core/sandbox.h"
#include "runtime/fs/working_directory.h"

namespace evpack::fs {
namespace {

std::string describe(int status, const char* syscall, const Path& path, const Path* destination) {
  std::string message =
      absl::StrCat(status_name(status), ": ", status_message(status), ", ", syscall, " '", path.text(), "'");
  if (destination != nullptr) absl::StrAppend(&message, " -> '", destination->text(), "'");
  if (status == UV_ENOENT && path.is_embedded() && !embedded_tree().find(path.text())) {
    message += " (it was not packed into this executable; to include it, build with --asset)";
  }
  return message;
}

// What path.relative() makes of an embedded path, such as "../../__evpack__/data", leads back to it.
std::optional<std::string> embedded_path_from_disk(const std::string& relative) {
  if (in_sandbox || !relative.contains(kVirtualRootName)) return std::nullopt;
  std::error_code ignored;
  std::string absolute = std::filesystem::absolute(relative, ignored);
  return is_embedded_path(absolute) ? std::optional(std::move(absolute)) : std::nullopt;
}

}  // namespace

Path::Path(std::string text) : text_(std::move(text)) {
  if (!text_.empty() && !text_.starts_with('/')) {
    if (const auto folder = embedded_working_directory()) {
      text_ = absl::StrCat(*folder, "/", text_);
    } else if (auto absolute = embedded_path_from_disk(text_)) {
      text_ = *std::move(absolute);
    }
  }
  is_embedded_ = is_embedded_path(text_);
  if (!is_embedded_) text_ = to_disk_path(std::move(text_));
}

Path Path::operator/(std::string_view name) const {
  return Path(absl::StrCat(text_, text_.ends_with('/') ? "" : "/", name));
}

FileError::FileError(int status, const char* syscall, const Path& path, const Path* destination)
    : Error("", describe(status, syscall, path, destination)), status_(status), syscall_(syscall), path_(path.text()) {
  if (destination != nullptr) destination_ = destination->text();
}

v8::Local<v8::Object> FileError::to_js() const {
  Record error(Error::to_js());

  error.set("errno", status_).set("code", status_name(status_));
  error.set("syscall", syscall_).set("path", path_);
  if (destination_) error.set("dest", *destination_);
  return error.to_js();
}

const Archive::Entry& find_embedded(const Path& path, const char* syscall) {
  const EmbeddedTree::Found found = embedded_tree().find(path.text());
  if (!found) throw FileError(found.error(), syscall, path);
  return **found;
}

void require_writable(const Path& path, const char* syscall) {
  if (path.is_embedded()) throw FileError(UV_EROFS, syscall, path);
}

void require_disk(const Path& path) {
  if (in_sandbox) require_launch(absl::StrCat("the file system (", path.text(), ")"));
}

bool is_assumed_absent(const Path& path) {
  if (in_sandbox && path.text().starts_with('/') && assume_absent(path.text())) return true;
  require_disk(path);
  return false;
}

}  // namespace evpack::fs
