#include "packer/snapshot/memory_file.h"

#include <sys/mman.h>
#include <unistd.h>

#include <system_error>

#include "runtime/binding/system.h"

namespace evpack {

MemoryFile::MemoryFile() : descriptor_(memfd_create("evpack", MFD_CLOEXEC)) {
  if (descriptor_ < 0) throw std::system_error(errno, std::generic_category(), "cannot make a file in memory");
}

MemoryFile::~MemoryFile() { close(descriptor_); }

void write_whole(int descriptor, std::string_view bytes) {
  if (const int status = write_fully(descriptor, bytes); status < 0)
    throw std::system_error(-status, std::generic_category(), "cannot pass data to the snapshot's process");
}

std::string_view map_whole(int descriptor) {
  const auto size = static_cast<size_t>(lseek(descriptor, 0, SEEK_END));
  const void* memory = mmap(nullptr, size, PROT_READ, MAP_SHARED, descriptor, 0);
  return memory == MAP_FAILED ? std::string_view() : std::string_view(static_cast<const char*>(memory), size);
}

}  // namespace evpack
