// Restores the parts of the static runtime that ship compressed, when a gate first leads to them: docs/payload.md.
#include <elf.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <mutex>
#include <string>

#include "runtime/payload/packed_runtime.h"
#include "runtime/payload/payload.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names.
extern "C" const Elf64_Ehdr __ehdr_start;
extern "C" [[gnu::weak]] const evpack::DeferredPart __start_evpack_deferred_parts[];
// NOLINTEND(bugprone-reserved-identifier)

// A bit for each part. The gates read it.
extern "C" {
constinit std::atomic<uint32_t> evpack_missing_parts = UINT32_MAX;
}

namespace evpack {
namespace {

bool make_executable(std::span<char> code) {
  constexpr int kRights = PROT_READ | PROT_EXEC;
  if (mprotect(code.data(), code.size(), kRights) == 0) return true;
  // MemoryDenyWriteExecute=, under which --jitless runs, allows that only for what is mapped from a file.
  const int file = memfd_create("evpack", MFD_CLOEXEC);
  if (file < 0) return false;
  const bool is_mapped = write(file, code.data(), code.size()) == std::ssize(code) &&
                         mmap(code.data(), code.size(), kRights, MAP_PRIVATE | MAP_FIXED, file, 0) != MAP_FAILED;
  close(file);
  return is_mapped;
}

void restore_part(size_t index) try {
  const auto [start, end] = __start_evpack_deferred_parts[index];
  const std::span code(reinterpret_cast<char*>(start), end - start);
  const Archive frames = open_section(kDeferredCodeSection);
  const std::string_view frame = frames.view(frames.at(std::to_string(index)));  // It has a checksum of its own.
  // One call for all the pages is cheaper than a fault for each.
  madvise(code.data(), code.size(), MADV_POPULATE_WRITE);
  if (ZSTD_decompress(code.data(), code.size(), frame.data(), frame.size()) != code.size())
    throw DamagedArchive("a part of its runtime does not decompress");
  release_payload_pages(frame);
  convert_calls(code, __ehdr_start.e_machine, -1);
  __builtin___clear_cache(code.data(), code.data() + code.size());
  if (make_executable(code)) return;
  dprintf(STDERR_FILENO,
          "%s: cannot unpack a part of the runtime: %m. Allow it to make memory executable, or to call memfd_create.\n",
          program_invocation_short_name);
  _exit(1);
} catch (const DamagedArchive& error) {
  exit_damaged(error);
}

}  // namespace
}  // namespace evpack

// Called by runtime/engine/processor/gates.S, on any thread.
extern "C" void evpack_restore_deferred(uint32_t parts) noexcept {
  // A lock for each part, so that the main thread does not wait while a compiler's thread restores another.
  [[clang::no_destroy]] static std::mutex locks[sizeof(parts) * CHAR_BIT];
  for (size_t index = 0; index < std::size(locks); index++) {
    const uint32_t part = 1U << index;
    if ((parts & part) == 0) continue;
    const std::scoped_lock lock(locks[index]);
    if ((evpack_missing_parts & part) != 0) evpack::restore_part(index);
    evpack_missing_parts &= ~part;
  }
}
