#include "packer/payload/elf.h"

#include <algorithm>
#include <cstring>

#include "runtime/payload/archive.h"
#include "runtime/payload/elf_file.h"

namespace evpack {
namespace {

size_t payload_index(std::span<const Elf64_Phdr> segments) {
  const auto last = std::ranges::find_last(segments, Elf64_Word{PT_LOAD}, &Elf64_Phdr::p_type);
  if (last.empty()) throw DamagedArchive("it holds no evpack payload");
  return last.begin() - segments.begin();
}

}  // namespace

std::string_view find_payload(std::string_view executable) {
  const ElfFile file(executable);
  const Elf64_Phdr& segment = file.segments()[payload_index(file.segments())];
  return file.slice(segment.p_offset, segment.p_filesz);
}

std::string_view before_payload(std::string_view runtime) { return {runtime.data(), find_payload(runtime).data()}; }

ExecutableImage attach_payload(std::string_view runtime, std::string_view payload, bool keep_symbols) {
  const ElfFile file(runtime);
  Elf64_Ehdr header = file.header();
  std::vector<Elf64_Phdr> segments(std::from_range, file.segments());
  std::vector<Elf64_Shdr> sections(std::from_range, file.sections());
  Elf64_Phdr& segment = segments[payload_index(segments)];
  const uint64_t size = payload.size() + Archive::kMagic.size();
  segment.p_filesz = segment.p_memsz = size;

  // The section table stays, because strip keeps only what a section covers.
  std::vector<std::string_view> unloaded;
  uint64_t end = segment.p_offset + size;
  for (size_t i = 1; i < sections.size(); i++) {
    Elf64_Shdr& section = sections[i];
    if ((section.sh_flags & SHF_ALLOC) != 0) {
      if (section.sh_addr == segment.p_vaddr) section.sh_size = size;
    } else if (keep_symbols || i == header.e_shstrndx) {
      unloaded.push_back(file.contents(section));
      static constexpr char kPadding[8] = {};
      unloaded.emplace_back(kPadding, -section.sh_size % sizeof(kPadding));
      section.sh_offset = end;
      end += section.sh_size + unloaded.back().size();
    } else {
      section = {};
    }
  }
  header.e_shoff = end;

  const size_t front_size = header.e_phoff + segments.size() * sizeof(Elf64_Phdr);
  const size_t table_size = sections.size() * sizeof(Elf64_Shdr);
  ExecutableImage image{.headers = std::vector<char>(front_size + table_size)};
  char* headers = image.headers.data();
  std::memcpy(headers, &header, sizeof(header));
  std::memcpy(headers + header.e_phoff, segments.data(), segments.size() * sizeof(Elf64_Phdr));
  std::memcpy(headers + front_size, sections.data(), table_size);
  image.pieces = {
      {headers, front_size}, file.slice(front_size, segment.p_offset - front_size), payload, Archive::kMagic};
  image.pieces.append_range(unloaded);
  image.pieces.emplace_back(headers + front_size, table_size);
  return image;
}

}  // namespace evpack
