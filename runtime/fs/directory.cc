#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "runtime/fs/operations.h"

namespace evpack::fs {
namespace {

uv_dirent_type_t type_of(unsigned char kind) {
  switch (kind) {
    case DT_REG:
      return UV_DIRENT_FILE;
    case DT_DIR:
      return UV_DIRENT_DIR;
    case DT_LNK:
      return UV_DIRENT_LINK;
    case DT_FIFO:
      return UV_DIRENT_FIFO;
    case DT_SOCK:
      return UV_DIRENT_SOCKET;
    case DT_CHR:
      return UV_DIRENT_CHAR;
    case DT_BLK:
      return UV_DIRENT_BLOCK;
    default:
      return UV_DIRENT_UNKNOWN;
  }
}

std::vector<DirectoryEntry> sorted_entries(const Path& path) {
  DirectoryReader reader(path, "scandir");
  std::vector<DirectoryEntry> entries;
  while (std::optional<DirectoryEntry> entry = reader.next()) entries.push_back(*std::move(entry));
  std::ranges::sort(entries, {}, &DirectoryEntry::name);
  return entries;
}

bool leads_to_folder(const Path& link) {
  const auto target = try_stat(link, true);
  return target && S_ISDIR(target->st_mode);
}

std::string join(const std::string& folder, const std::string& name) {
  return folder.empty() ? name : absl::StrCat(folder, "/", name);
}

}  // namespace

DirectoryReader::DirectoryReader(const Path& path, const char* syscall) {
  if (path.is_embedded()) {
    const Archive::Entry& folder = find_embedded(path, syscall);
    if (folder.kind != Archive::Kind::kDirectory) throw FileError(UV_ENOTDIR, syscall, path);
    embedded_ = embedded_tree().list(folder);
    std::ranges::reverse(embedded_);
    return;
  }
  require_disk(path);
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) throw FileError(-errno, syscall, path);
  adopt(descriptor, path, syscall);
  // A glob may walk down from the top, and must find the app's files there as it would under Node.
  owes_virtual_root_ = embedded_tree().find(kVirtualRoot) && (path / kVirtualRootName).is_embedded();
}

DirectoryReader::DirectoryReader(int descriptor, const Path& path, const char* syscall) {
  adopt(descriptor, path, syscall);
}

void DirectoryReader::adopt(int descriptor, const Path& path, const char* syscall) {
  disk_.reset(fdopendir(descriptor));
  if (disk_ != nullptr) return;
  const int status = -errno;
  ::close(descriptor);
  throw FileError(status, syscall, path);
}

std::optional<DirectoryEntry> DirectoryReader::next() {
  if (std::exchange(owes_virtual_root_, false)) return DirectoryEntry{std::string(kVirtualRootName), UV_DIRENT_DIR};
  if (!embedded_.empty()) {
    constexpr uv_dirent_type_t kTypes[] = {UV_DIRENT_FILE, UV_DIRENT_DIR, UV_DIRENT_LINK};
    const Archive::Entry& entry = *embedded_.back();
    embedded_.pop_back();
    return DirectoryEntry{std::string(embedded_tree().base_name(entry)), kTypes[std::to_underlying(entry.kind)]};
  }
  while (disk_ != nullptr) {
    errno = 0;
    const dirent* entry = readdir(disk_.get());
    if (entry == nullptr) {
      check_status(-errno, "readdir");
      break;
    }
    const std::string_view name = entry->d_name;
    if (name == "." || name == "..") continue;
    unsigned char kind = entry->d_type;
    if (struct stat status;
        kind == DT_UNKNOWN && fstatat(descriptor(), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
      kind = IFTODT(status.st_mode);
    }
    return DirectoryEntry{std::string(name), type_of(kind)};
  }
  return std::nullopt;
}

v8::Local<v8::Value> Listing::to_js() const {
  v8::LocalVector<v8::Value> values(isolate());
  for (const Folder& folder : folders) {
    const v8::Local<v8::Value> folder_path = evpack::to_js(folder.path);
    for (const DirectoryEntry& entry : folder.entries) {
      values.push_back(Name{with_types ? entry.name : join(folder.path, entry.name), encoding}.to_js());
      if (!with_types) continue;
      values.push_back(evpack::to_js(entry.type));
      values.push_back(folder_path);
    }
  }
  return v8::Array::New(isolate(), values.data(), values.size());
}

Listing read_directory(const Path& path, Encoding encoding, bool with_types, bool recursive) {
  std::vector<Listing::Folder> folders;
  folders.push_back({"", sorted_entries(path)});
  for (size_t i = 0; recursive && i < folders.size(); i++) {
    for (size_t j = 0; j < folders[i].entries.size(); j++) {
      const uv_dirent_type_t type = folders[i].entries[j].type;
      if (type != UV_DIRENT_DIR && type != UV_DIRENT_LINK) continue;
      const std::string name = join(folders[i].path, folders[i].entries[j].name);
      if (type == UV_DIRENT_DIR || leads_to_folder(path / name)) folders.push_back({name, sorted_entries(path / name)});
    }
  }
  return {std::move(folders), encoding, with_types};
}

Listing OpenDirectory::read(Encoding encoding, size_t count) {
  Listing listing{std::vector<Listing::Folder>(1), encoding, true};
  for (; reader_ && count > 0; count--) {
    std::optional<DirectoryEntry> entry = reader_->next();
    if (!entry) break;
    listing.folders[0].entries.push_back(*std::move(entry));
  }
  return listing;
}

}  // namespace evpack::fs
