#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "runtime/binding/binding.h"
#include "runtime/fs/descriptor.h"
#include "runtime/fs/embedded_file.h"
#include "runtime/fs/operations.h"

namespace evpack::fs {
namespace {

constexpr uint64_t kMaxFileSize = INT32_MAX;
constexpr size_t kUnknownSizeGuess = 64 * 1024;

// Returns the descriptor or libuv's status.
int open_on_disk(const Path& path, int flags, uint32_t mode) {
  require_disk(path);
  const int descriptor = TEMP_FAILURE_RETRY(::open(path.c_str(), flags | O_CLOEXEC, mode));
  return descriptor < 0 ? -errno : descriptor;
}

const Archive::Entry& open_embedded(const Path& path, int flags) {
  const bool creates = (flags & O_CREAT) != 0 && ((flags & O_EXCL) != 0 || !embedded_tree().find(path.text()));
  if (creates || (flags & (O_ACCMODE | O_TRUNC)) != O_RDONLY) require_writable(path, "open");
  const Archive::Entry& entry = find_embedded(path, "open");
  if ((flags & O_DIRECTORY) != 0 && entry.kind != Archive::Kind::kDirectory) throw FileError(UV_ENOTDIR, "open", path);
  if ((flags & O_NOFOLLOW) != 0 && embedded_tree().find_link(path.text()) != &entry) {
    throw FileError(UV_ELOOP, "open", path);
  }
  return entry;
}

// JavaScript has checked the range, but a getter may have shrunk the buffer since.
Bytes part_of(Bytes bytes, size_t offset, size_t length) {
  offset = std::min(offset, bytes.size());
  return bytes.subspan(offset, std::min(length, bytes.size() - offset));
}

void refuse_embedded(int descriptor, int status, const char* syscall) {
  if (EmbeddedFile::of(descriptor) != nullptr) throw SystemError(status, syscall);
}

std::vector<uv_buf_t> to_uv(const std::vector<Bytes>& buffers) {
  std::vector<uv_buf_t> parts;
  parts.reserve(buffers.size());
  for (const Bytes buffer : buffers) parts.push_back({reinterpret_cast<char*>(buffer.data()), buffer.size()});
  return parts;
}

void check_size(uint64_t size) {
  if (size <= kMaxFileSize) return;
  throw Error(Error::Type::kRangeError, "ERR_FS_FILE_TOO_LARGE",
              absl::StrCat("File size (", size, ") is greater than 2 GiB"));
}

OwnedBytes read_rest(EmbeddedFile& file) {
  check_size(file.entry().size);
  OwnedBytes bytes(file.entry().size);
  bytes.resize(check_status(file.read(bytes.bytes(), -1), "read"));
  return bytes;
}

OwnedBytes read_rest(int descriptor) {
  struct stat status{};
  check_status(system_call(fstat, descriptor, &status), "fstat");
  // Pipes have no size, and the files of /proc claim to have none.
  const size_t size = S_ISREG(status.st_mode) ? status.st_size : 0;
  check_size(size);
  OwnedBytes bytes(size != 0 ? size : kUnknownSizeGuess);
  size_t used = 0;
  while (size == 0 || used < size) {
    check_size(used);
    if (used == bytes.size()) bytes.resize(used * 2);
    const ssize_t count = system_call(::read, descriptor, bytes.data() + used, bytes.size() - used);
    if (check_status(count, "read") == 0) break;
    used += count;
  }
  if (used != bytes.size()) bytes.resize(used);
  return bytes;
}

Probed<OwnedBytes> read_whole(const PathOrDescriptor& file, int flags) {
  if (const int* descriptor = std::get_if<int>(&file)) {
    require_launch("a file descriptor");
    const std::shared_ptr<EmbeddedFile> embedded = EmbeddedFile::of(*descriptor);
    return embedded != nullptr ? read_rest(*embedded) : read_rest(*descriptor);
  }
  const Path& path = std::get<Path>(file);
  if (path.is_embedded()) {
    EmbeddedFile embedded(open_embedded(path, flags));
    return read_rest(embedded);
  }
  const Descriptor opened(open_on_disk(path, flags, 0666));
  if (opened.get() < 0) return std::unexpected(FileError(opened.get(), "open", path));
  return read_rest(opened.get());
}

// Returns libuv's status.
int copy_embedded(const Path& source, const Path& destination, int mode) {
  const EmbeddedTree::Found found = embedded_tree().find(source.text());
  if (!found) return found.error();
  const Archive::Entry& entry = **found;
  if (entry.kind == Archive::Kind::kDirectory) return UV_EISDIR;
  if ((mode & UV_FS_COPYFILE_FICLONE_FORCE) != 0) return UV_EXDEV;
  const int flags = O_WRONLY | O_CREAT | O_CLOEXEC | ((mode & UV_FS_COPYFILE_EXCL) != 0 ? O_EXCL : O_TRUNC);
  const Descriptor copy(Request(uv_fs_open, destination.c_str(), flags, permissions_of(entry)).status());
  if (copy.get() < 0) return copy.get();
  fchmod(copy.get(), permissions_of(entry));  // As libuv does; some file systems have no modes.
  return write_embedded(entry, copy.get());
}

// libuv truncates even a new copy, which makes ext4 write it out at once. False leaves the whole job to libuv.
bool try_copy_to_new_file(const Path& source, const Path& destination) {
  struct stat status{};
  if (::stat(source.c_str(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0) return false;
  const Descriptor from(::open(source.c_str(), O_RDONLY | O_CLOEXEC));
  if (from.get() < 0) return false;
  Descriptor to(::open(destination.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, status.st_mode));
  if (to.get() < 0) return false;
  std::ignore = fchown(to.get(), status.st_uid, status.st_gid);  // Only root may.
  ssize_t count = fchmod(to.get(), status.st_mode) == 0 ? 1 : -1;
  off_t left = status.st_size;
  while (left > 0 && count > 0) {
    count = system_call(copy_file_range, from.get(), nullptr, to.get(), nullptr, left, 0);
    if (count > 0) left -= count;
  }
  if (left == 0 && ::close(to.release()) == 0) return true;
  ::unlink(destination.c_str());
  return false;
}

// Returns libuv's status.
int copy_on_disk(const Path& source, const Path& destination, int mode) {
  if ((mode & ~UV_FS_COPYFILE_EXCL) == 0 && try_copy_to_new_file(source, destination)) return 0;
  return Request(uv_fs_copyfile, source.c_str(), destination.c_str(), mode).status();
}

// Changes an open file, or opens one for as long as that takes.
Failure with_descriptor(const PathOrDescriptor& file, int flags, uint32_t mode, auto change) {
  const Path* path = std::get_if<Path>(&file);
  if (path == nullptr) {
    change(std::get<int>(file));
    return std::nullopt;
  }
  require_writable(*path, "open");
  const Probed<int> descriptor = open(*path, flags, mode);
  if (!descriptor) return descriptor.error();
  Descriptor opened(*descriptor);
  change(opened.get());
  close(opened.release());  // A network file system may report a failed write only now.
  return std::nullopt;
}

}  // namespace

v8::Local<v8::Value> Contents::to_js() && {
  return encoding == Encoding::kBuffer ? evpack::to_js(std::move(bytes)) : bytes_to_js(bytes.bytes(), encoding);
}

Probed<int> open(const Path& path, int flags, uint32_t mode) {
  const int descriptor =
      path.is_embedded() ? EmbeddedFile::open(open_embedded(path, flags)) : open_on_disk(path, flags, mode);
  if (descriptor < 0) return std::unexpected(FileError(descriptor, "open", path));
  if (!path.is_embedded()) EmbeddedFile::forget(descriptor);  // Its last user may have closed it without close() below.
  return descriptor;
}

void close(int descriptor) {
  EmbeddedFile::forget(descriptor);
  check_status(Request(uv_fs_close, descriptor).status(), "close");
}

int64_t read(int descriptor, Bytes buffer, size_t offset, size_t length, int64_t position) {
  const Bytes out = part_of(buffer, offset, length);
  if (const auto embedded = EmbeddedFile::of(descriptor)) return check_status(embedded->read(out, position), "read");
  return check_status(position < 0 ? system_call(::read, descriptor, out.data(), out.size())
                                   : system_call(pread, descriptor, out.data(), out.size(), position),
                      "read");
}

int64_t read_many(int descriptor, const std::vector<Bytes>& buffers, int64_t position) {
  if (EmbeddedFile::of(descriptor) == nullptr) {
    const Request request(uv_fs_read, descriptor, to_uv(buffers).data(), buffers.size(), position);
    return check_status(request.status(), "read");
  }
  int64_t total = 0;
  for (const Bytes buffer : buffers)
    total += read(descriptor, buffer, 0, SIZE_MAX, position < 0 ? -1 : position + total);
  return total;
}

int64_t write(int descriptor, const Data& data, size_t offset, size_t length, int64_t position) {
  refuse_embedded(descriptor, UV_EBADF, "write");
  const Bytes bytes = part_of(data.bytes, offset, length);
  const uv_buf_t part{reinterpret_cast<char*>(bytes.data()), bytes.size()};
  return check_status(Request(uv_fs_write, descriptor, &part, 1, position).status(), "write");
}

int64_t write_many(int descriptor, const std::vector<Bytes>& buffers, int64_t position) {
  refuse_embedded(descriptor, UV_EBADF, "write");
  if (buffers.empty()) return 0;
  const Request request(uv_fs_write, descriptor, to_uv(buffers).data(), buffers.size(), position);
  return check_status(request->result, "write");
}

Probed<Contents> read_file(const PathOrDescriptor& file, int flags, Encoding encoding) {
  return read_whole(file, flags).transform([=](OwnedBytes bytes) { return Contents{std::move(bytes), encoding}; });
}

Failure write_file(const PathOrDescriptor& file, const Data& data, int flags, uint32_t mode, bool flush) {
  return with_descriptor(file, flags, mode, [&](int descriptor) {
    refuse_embedded(descriptor, UV_EBADF, "write");
    check_status(write_all(descriptor, data.bytes), "write");
    if (flush) sync(descriptor, false);
  });
}

Failure copy_file(const Path& source, const Path& destination, int mode) {
  int status = UV_EROFS;
  if (!destination.is_embedded()) {
    status = source.is_embedded() ? copy_embedded(source, destination, mode) : copy_on_disk(source, destination, mode);
  }
  return failure_of(status, "copyfile", source, &destination);
}

Failure truncate(const PathOrDescriptor& file, int64_t length) {
  return with_descriptor(file, O_RDWR, 0, [&](int descriptor) {
    refuse_embedded(descriptor, UV_EINVAL, "ftruncate");
    check_status(system_call(ftruncate, descriptor, length), "ftruncate");
  });
}

void sync(int descriptor, bool data_only) {
  check_status(system_call(data_only ? fdatasync : fsync, descriptor), data_only ? "fdatasync" : "fsync");
}

}  // namespace evpack::fs
