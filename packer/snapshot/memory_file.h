// How the build's processes pass each other what may be large.
#pragma once

#include <string_view>

namespace evpack {

class MemoryFile {
 public:
  MemoryFile();
  ~MemoryFile();
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  operator int() const { return descriptor_; }

 private:
  int descriptor_;
};

void write_whole(int descriptor, std::string_view bytes);
// For the rest of the process's life.
std::string_view map_whole(int descriptor);

}  // namespace evpack
