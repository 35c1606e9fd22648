// Restores the runtime of an app built with --small, before any constructor runs.
//
// Until then only the code that cmake/payload.ld puts in .entry is there: this file, libc and zstd's decoder. So this
// file calls nothing else, not even a function of a C++ header that the compiler might leave out of line.
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "runtime/payload/packed_runtime.h"

static_assert(sizeof(evpack::PackedRuntime) == 72);
asm(".pushsection .packed,\"axR\",@progbits\n.globl evpack_packed\nevpack_packed: .zero 72\n.popsection");
extern "C" const evpack::PackedRuntime evpack_packed;
extern "C" const Elf64_Ehdr __ehdr_start;  // NOLINT(bugprone-reserved-identifier): the linker's name.

namespace evpack {
namespace {

[[noreturn]] void exit_refused(const char* program) {
  dprintf(
      STDERR_FILENO,
      "%s: cannot unpack the runtime: %m. It needs 50 MB of memory, and leave to run code from there. Allow both, or "
      "build the app without --small.\n",
      program);
  _exit(1);
}

[[noreturn]] void exit_damaged(const char* program) {
  dprintf(STDERR_FILENO, "%s: this executable is damaged: its runtime does not unpack. Copy or build it again.\n",
          program);
  _exit(1);
}

// Zero is for any address.
char* map_memory(uint64_t address, size_t size, const char* program) {
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | (address == 0 ? 0 : MAP_FIXED);
  void* memory = mmap(reinterpret_cast<void*>(address), size, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (memory == MAP_FAILED) exit_refused(program);
  madvise(memory, size, MADV_HUGEPAGE);
  return static_cast<char*>(memory);
}

// The frame has a checksum of its contents.
char* decompress(const PackedPart& part, const char* frame, const char* program) {
  char* contents = map_memory(part.address, part.size, program);
  if (ZSTD_decompress(contents, part.size, frame, part.frame_size) != part.size) exit_damaged(program);
  return contents;
}

void protect(const PackedPart& part, int protection, const char* program) {
  const uint64_t start = __builtin_align_down(part.segment_address, getpagesize());
  if (mprotect(reinterpret_cast<void*>(start), part.address + part.size - start, protection) != 0)
    exit_refused(program);
}

void unpack_runtime(int argc, char** argv, char** /*variables*/) {
  const auto [constants, code, checksum] = evpack_packed;
  if (code.size == 0) return;
  const char* program = argc > 0 ? basename(argv[0]) : "";
  if (checksum != checksum_of(constants, code)) exit_damaged(program);

  // The frames lie where the code goes.
  const size_t frames_size = constants.frame_size + code.frame_size;
  char* frames = map_memory(0, frames_size, program);
  std::memcpy(frames, &evpack_packed + 1, frames_size);

  decompress(constants, frames, program);
  char* instructions = decompress(code, frames + constants.frame_size, program);
  munmap(frames, frames_size);
  convert_calls({instructions, code.size}, __ehdr_start.e_machine, -1);
  __builtin___clear_cache(instructions, instructions + code.size);
  protect(constants, PROT_READ, program);
  protect(code, PROT_READ | PROT_EXEC, program);
}

[[gnu::used, gnu::section(".preinit_array")]] constinit auto* before_constructors = unpack_runtime;

}  // namespace
}  // namespace evpack
