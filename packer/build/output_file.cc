#include "packer/build/output_file.h"

#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <csignal>
#include <random>

#include "packer/report/messages.h"
#include "runtime/binding/system.h"
#include "runtime/resolve/paths.h"

namespace evpack {
namespace {

constexpr size_t kLargestFolio = 2 << 20;

// One write from mapped pages gets the page cache's largest folios. Smaller ones cost each launch time and memory.
// Returns how much was written.
size_t write_at_once(int fd, std::span<const std::string_view> pieces) {
  std::vector<iovec> vectors;
  for (const std::string_view piece : pieces) {
    char* start = const_cast<char*>(piece.data());
    char* first_page = __builtin_align_down(start, getpagesize());
    madvise(first_page, start + piece.size() - first_page, MADV_POPULATE_READ);
    vectors.push_back({start, piece.size()});
  }
  return std::max<ssize_t>(writev(fd, vectors.data(), static_cast<int>(vectors.size())), 0);
}

}  // namespace

OutputFile::OutputFile(std::string path, mode_t mode)
    : path_(std::move(path)),
      temporary_path_(resolve_path(parent_path(path_), absl::StrCat(".evpack-", absl::Hex(std::random_device()())))),
      mode_(mode) {
  struct stat status = {};
  if (stat(path_.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) throw Failure(messages::output_is_no_file(path_));
  // Past a limit on file size, write() then fails and says why.
  std::signal(SIGXFSZ, SIG_IGN);
  const std::string folder(parent_path(path_));
  fd_ = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode_);
  // Not every file system has files without names.
  if (fd_ < 0 && (errno != EOPNOTSUPP || access(folder.c_str(), W_OK) != 0)) fail(errno);
}

OutputFile::~OutputFile() {
  if (written_ahead_.valid()) written_ahead_.wait();
  if (fd_ >= 0) close(fd_);
}

void OutputFile::write_ahead(std::string_view start) {
  if (fd_ < 0) return;
  start = start.substr(0, __builtin_align_down(start.size(), kLargestFolio));
  written_ahead_ = std::async(std::launch::async, [this, start] {
    const size_t size = write_at_once(fd_, {{start}});
    // A file system may want a file on its way to the disk before it replaces another.
    if (access(path_.c_str(), F_OK) == 0) sync_file_range(fd_, 0, 0, SYNC_FILE_RANGE_WRITE);
    return start.substr(0, size);
  });
}

uint64_t OutputFile::commit(std::span<const std::string_view> pieces) {
  if (fd_ >= 0) write_after(written_ahead_.valid() ? written_ahead_.get() : "", pieces);

  // While the temporary name exists, a signal waits.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  const absl::Cleanup tidy = [&] {
    unlink(temporary_path_.c_str());
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
  };
  if (fd_ < 0 || !link_unnamed()) {
    open_named();
    write_all(pieces);
  }
  const off_t size = lseek(fd_, 0, SEEK_CUR);
  // A program cannot be started while it is open for writing.
  if (close(std::exchange(fd_, -1)) != 0 || rename(temporary_path_.c_str(), path_.c_str()) != 0) fail(errno);
  return size;
}

void OutputFile::open_named() {
  if (fd_ >= 0) close(fd_);
  fd_ = open(temporary_path_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode_);
  if (fd_ < 0) fail(errno);
}

bool OutputFile::link_unnamed() const {
  const std::string self = absl::StrCat("/proc/self/fd/", fd_);
  return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, temporary_path_.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

void OutputFile::write_after(std::string_view written, std::span<const std::string_view> pieces) const {
  std::vector<std::string_view> rest;
  for (size_t offset = 0; const std::string_view piece : pieces) {
    const std::string_view covered = piece.substr(0, written.size() - offset);
    if (!covered.empty() && covered.data() != &written[offset]) {
      lseek(fd_, static_cast<off_t>(offset), SEEK_SET);
      write_all({{covered}});
    }
    offset += covered.size();
    rest.push_back(piece.substr(covered.size()));
  }
  lseek(fd_, static_cast<off_t>(written.size()), SEEK_SET);
  write_all(rest);
}

void OutputFile::write_all(std::span<const std::string_view> pieces) const {
  size_t written = write_at_once(fd_, pieces);
  // What is left is either past the size of one write, or about to say why it failed.
  for (const std::string_view piece : pieces) {
    const size_t done = std::min(written, piece.size());
    written -= done;
    if (const int status = write_fully(fd_, piece.substr(done)); status < 0) fail(-status);
  }
}

void OutputFile::fail(int error) const { throw Failure(messages::cannot_write(path_, error)); }

}  // namespace evpack
