#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <string_view>

namespace evpack {

// A whole file, read as it is used.
class MappedFile {
 public:
  explicit MappedFile(const std::string& path) : MappedFile(path.c_str()) {}
  explicit MappedFile(const char* path) {
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status = {};
    if (fd < 0 || fstat(fd, &status) != 0) {
      error_ = errno;
    } else if (S_ISREG(status.st_mode) && status.st_size > 0) {
      void* start = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
      error_ = start == MAP_FAILED ? errno : 0;
      if (error_ == 0) bytes_ = {static_cast<const char*>(start), static_cast<size_t>(status.st_size)};
    }
    if (fd >= 0) close(fd);
  }
  ~MappedFile() {
    if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
  }
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  // Empty if it is no regular file or cannot be read.
  std::string_view bytes() const { return bytes_; }
  int error() const { return error_; }

 private:
  std::string_view bytes_;
  int error_ = 0;
};

}  // namespace evpack
