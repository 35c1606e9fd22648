#include "packer/payload/elf.h"

#include <elf.h>

#include <algorithm>
#include <cstring>

#include "runtime/payload/archive.h"

namespace evpack {
namespace {

std::string_view slice(std::string_view file, uint64_t offset, uint64_t size) {
  if (offset > file.size() || size > file.size() - offset) throw DamagedArchive("it is cut short");
  return file.substr(offset, size);
}

template <class T>
std::vector<T> read_table(std::string_view file, uint64_t offset, size_t count) {
  const std::string_view bytes = slice(file, offset, count * sizeof(T));
  std::vector<T> table(count);
  std::ranges::copy(bytes, reinterpret_cast<char*>(table.data()));
  return table;
}

Elf64_Ehdr read_header(std::string_view file) {
  if (!file.starts_with(ELFMAG)) throw DamagedArchive("it is not an ELF executable");
  return read_table<Elf64_Ehdr>(file, 0, 1)[0];
}

Elf64_Phdr& payload_segment(std::vector<Elf64_Phdr>& segments) {
  const auto last = std::ranges::find_last(segments, Elf64_Word{PT_LOAD}, &Elf64_Phdr::p_type);
  if (last.empty()) throw DamagedArchive("it holds no evpack payload");
  return last.front();
}

}  // namespace

std::string_view find_payload(std::string_view executable) {
  const Elf64_Ehdr header = read_header(executable);
  auto segments = read_table<Elf64_Phdr>(executable, header.e_phoff, header.e_phnum);
  const Elf64_Phdr& segment = payload_segment(segments);
  return slice(executable, segment.p_offset, segment.p_filesz);
}

ExecutableImage attach_payload(std::string_view runtime, std::string_view payload, bool keep_symbols) {
  Elf64_Ehdr header = read_header(runtime);
  auto segments = read_table<Elf64_Phdr>(runtime, header.e_phoff, header.e_phnum);
  auto sections = read_table<Elf64_Shdr>(runtime, header.e_shoff, header.e_shnum);
  Elf64_Phdr& segment = payload_segment(segments);
  segment.p_filesz = segment.p_memsz = payload.size();

  // The section table stays, because strip keeps only what a section covers.
  std::vector<std::string_view> unloaded;
  uint64_t end = segment.p_offset + payload.size();
  for (size_t i = 1; i < sections.size(); i++) {
    Elf64_Shdr& section = sections[i];
    if ((section.sh_flags & SHF_ALLOC) != 0) {
      if (section.sh_addr == segment.p_vaddr) section.sh_size = payload.size();
    } else if (keep_symbols || i == header.e_shstrndx) {
      unloaded.push_back(slice(runtime, section.sh_offset, section.sh_size));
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
  image.pieces = {{headers, front_size}, slice(runtime, front_size, segment.p_offset - front_size), payload};
  image.pieces.append_range(unloaded);
  image.pieces.emplace_back(headers + front_size, table_size);
  return image;
}

}  // namespace evpack
