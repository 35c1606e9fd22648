#include "runtime/payload/payload.h"

#include <elf.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <span>

#include "runtime/payload/commands.h"

// Reserves the segment. cmake/payload.ld puts it last, and the packer gives it its contents and size.
asm(".pushsection .payload,\"aR\",@progbits\n.globl evpack_payload\nevpack_payload: .quad 0\n.popsection");
extern "C" const char evpack_payload[];

namespace evpack {
namespace {

constinit std::string_view replaced_payload;

std::string_view mapped_payload() {
  const std::span headers(reinterpret_cast<const Elf64_Phdr*>(getauxval(AT_PHDR)), getauxval(AT_PHNUM));
  for (const Elf64_Phdr& header : headers) {
    if (header.p_type != PT_LOAD || header.p_vaddr != reinterpret_cast<uintptr_t>(evpack_payload)) continue;
    return {evpack_payload, header.p_filesz};
  }
  return {};
}

// In a file that ends within the payload's last page, the rest of that page reads as zeros.
std::string_view whole_payload() {
  const std::string_view bytes = mapped_payload();
  if (!bytes.empty() && !bytes.ends_with(Archive::kMagic)) throw DamagedArchive("it is cut short");
  return bytes;
}

Archive open_or_exit(auto bytes) {
  try {
    const std::string_view found = bytes();
    return found.empty() ? Archive() : Archive(found);
  } catch (const DamagedArchive& error) {
    exit_damaged(error);
  }
}

std::string_view view_of(const Archive& sections, std::string_view name) {
  const Archive::Entry* entry = sections.find(name);
  return entry == nullptr ? std::string_view() : sections.view(*entry);
}

}  // namespace

Archive open_section(std::string_view name) {
  return open_or_exit([name] {
    const std::string_view bytes = view_of(payload(), name);
    const bool is_left_to_tool = bytes.empty() && !replaced_payload.empty() && has_payload();
    return is_left_to_tool ? view_of(Archive(mapped_payload()), name) : bytes;
  });
}

const Archive& payload() {
  static const Archive archive =
      open_or_exit([] { return replaced_payload.empty() ? whole_payload() : replaced_payload; });
  return archive;
}

const Archive& stdlib_archive() {
  static const Archive archive = open_section(section::kStdlib);
  return archive;
}

const Archive& embedded_files() {
  static const Archive archive = open_section(section::kFiles);
  return archive;
}

const Archive& stripped_sources() {
  static const Archive archive = open_section(section::kStrippedSources);
  return archive;
}

const Archive& hidden_modules() {
  static const Archive archive = open_section(section::kHiddenModules);
  return archive;
}

const Archive& stepped_hidden_modules() {
  static const Archive archive = open_section(section::kSteppedHiddenModules);
  return archive;
}

bool has_payload() { return mapped_payload().size() >= sizeof(Archive::Header); }

// The build's child processes ask this before they replace the payload, so it must not settle payload().
bool is_packed_app() { return open_or_exit(mapped_payload).find(section::kEntry) != nullptr; }

std::string entry_path() { return payload().read(payload().at(own_section(section::kEntry))); }

void replace_payload(std::string_view bytes) { replaced_payload = bytes; }

void release_payload_pages(std::string_view bytes) {
  const char* start = __builtin_align_up(bytes.data(), getpagesize());
  const char* end = __builtin_align_down(bytes.data() + bytes.size(), getpagesize());
  // Only a file's pages come back.
  if (replaced_payload.empty() && start < end) madvise(const_cast<char*>(start), end - start, MADV_DONTNEED);
}

void exit_damaged(const DamagedArchive& error) {
  dprintf(STDERR_FILENO, "%s: this executable is damaged: %s. Copy or build it again.\n", program_invocation_short_name,
          error.what());
  _exit(1);
}

}  // namespace evpack
