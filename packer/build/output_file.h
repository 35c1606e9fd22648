// A file that appears whole or not at all, and leaves nothing behind if the build is killed.
#pragma once

#include <sys/types.h>

#include <future>
#include <span>
#include <string>
#include <string_view>

namespace evpack {

// Every method throws Failure.
class OutputFile {
 public:
  // Finds out at once whether the absolute path can be written.
  OutputFile(std::string path, mode_t mode);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  // Starts to write, on another thread, what the file will probably begin with. The bytes must outlive commit().
  void write_ahead(std::string_view start);

  // Replaces what was there, even a program that is running. Returns the size.
  uint64_t commit(std::span<const std::string_view> pieces);

 private:
  void open_named();
  bool link_unnamed() const;
  void write_all(std::span<const std::string_view> pieces) const;
  void write_after(std::string_view written, std::span<const std::string_view> pieces) const;
  [[noreturn]] void fail(int error) const;

  std::string path_;
  std::string temporary_path_;
  mode_t mode_;
  int fd_ = -1;
  std::future<std::string_view> written_ahead_;
};

}  // namespace evpack
