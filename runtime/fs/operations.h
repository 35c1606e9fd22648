// The operations of `fs`, on the disk and on the embedded files alike. Each blocks, touches no V8 state and throws
// Node's error, so the same function serves the blocking API and the thread pool.
#pragma once

#include <dirent.h>
#include <uv.h>

#include <cstdint>
#include <expected>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "runtime/binding/native.h"
#include "runtime/buffer/encoding.h"
#include "runtime/fs/path.h"

namespace evpack::fs {

// For operations that programs use as probes. A C++ exception costs more than the system call, so a routine failure
// reaches JavaScript as the result, and is thrown there.
template <class T>
using Probed = std::expected<T, FileError>;

// A name or a path, to be given to JavaScript in the encoding that it asked for.
struct Name {
  std::string text;
  Encoding encoding;
  v8::Local<v8::Value> to_js() const;
};

// Contents: contents.cc

// A buffer's bytes in place, or a string's UTF-8.
struct Data {
  OwnedBytes converted;
  Bytes bytes;
};

struct Contents {
  OwnedBytes bytes;
  Encoding encoding;
  v8::Local<v8::Value> to_js() &&;
};

using PathOrDescriptor = std::variant<int, Path>;

int open(const Path& path, int flags, uint32_t mode);
void close(int descriptor);
// A negative position means the file's own.
int64_t read(int descriptor, Bytes buffer, size_t offset, size_t length, int64_t position);
int64_t read_many(int descriptor, const std::vector<Bytes>& buffers, int64_t position);
int64_t write(int descriptor, const Data& data, size_t offset, size_t length, int64_t position);
int64_t write_many(int descriptor, const std::vector<Bytes>& buffers, int64_t position);
Probed<Contents> read_file(const PathOrDescriptor& file, int flags, Encoding encoding);
void write_file(const PathOrDescriptor& file, const Data& data, int flags, uint32_t mode, bool flush);
void copy_file(const Path& source, const Path& destination, int mode);
void truncate(const PathOrDescriptor& file, int64_t length);
void sync(int descriptor, bool data_only);

// Metadata: metadata.cc

// Becomes `true`, and fills the array that internal/fs/stats reads straight afterwards.
struct Stats {
  uv_stat_t fields;
  bool as_bigint;
  v8::Local<v8::Value> to_js() const;
};

std::expected<uv_stat_t, int> try_stat(const Path& path, bool follow);
Probed<std::optional<Stats>> stat(const Path& path, bool follow, bool as_bigint, bool must_exist);
Stats stat_descriptor(int descriptor, bool as_bigint);
// The time of every embedded file: that of the executable, in seconds.
double embedded_time();
// Decimal text, which holds 64 bits exactly.
std::vector<std::string> stat_file_system(const Path& path);
bool exists(const Path& path);
std::optional<FileError> access(const Path& path, int mode);
Name read_link(const Path& path, Encoding encoding);
// fs.realpath() reports the step that failed, and fs.realpath.native() the whole path.
Name real_path(const Path& path, Encoding encoding, bool is_native);
void change_mode(const PathOrDescriptor& file, uint32_t mode);
void change_owner(const PathOrDescriptor& file, int64_t user, int64_t group, bool follow);
void change_times(const PathOrDescriptor& file, double accessed, double modified, bool follow);

// Names in folders: names.cc

void rename(const Path& from, const Path& to);
void link(const Path& existing, const Path& path);
void symlink(const std::string& target, const Path& path);
void unlink(const Path& path);
void remove_directory(const Path& path);
// With `recursive`, returns the first folder that it made.
std::optional<std::string> make_directory(const Path& path, uint32_t mode, bool recursive);
Name make_temporary_directory(const Path& prefix, Encoding encoding);
// False if the path is a folder and `recursive` is not set.
bool remove(const Path& path, bool recursive, bool force, uint32_t retries, uint32_t retry_delay_ms);

// Listing: directory.cc

struct DirectoryEntry {
  std::string name;
  uv_dirent_type_t type;
};

class DirectoryReader {
 public:
  DirectoryReader(const Path& path, const char* syscall);
  // Takes over an open folder.
  DirectoryReader(int descriptor, const Path& path, const char* syscall);

  std::optional<DirectoryEntry> next();
  int descriptor() const { return dirfd(disk_.get()); }

 private:
  void adopt(int descriptor, const Path& path, const char* syscall);

  std::unique_ptr<DIR, int (*)(DIR*)> disk_{nullptr, closedir};
  std::vector<const Archive::Entry*> embedded_;  // In reverse.
  bool owes_virtual_root_ = false;
};

// Becomes an array of paths from the top, or with `with_types` a flat one of name, type and folder.
struct Listing {
  struct Folder {
    std::string path;  // From the top.
    std::vector<DirectoryEntry> entries;
  };
  std::vector<Folder> folders;
  Encoding encoding;
  bool with_types;
  v8::Local<v8::Value> to_js() const;
};

Listing read_directory(const Path& path, Encoding encoding, bool with_types, bool recursive);

// For fs.Dir, which never runs two operations on it at once.
class OpenDirectory : public Native<OpenDirectory> {
 public:
  explicit OpenDirectory(const Path& path) : reader_(std::in_place, path, "opendir") {}
  static std::unique_ptr<OpenDirectory> open(const Path& path) { return std::make_unique<OpenDirectory>(path); }

  Listing read(Encoding encoding, size_t count);
  void close() { reader_.reset(); }

 private:
  std::optional<DirectoryReader> reader_;
};

}  // namespace evpack::fs
