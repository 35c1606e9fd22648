// Reads the tables of an executable that is in memory, without allocating.
#pragma once

#include <elf.h>

#include <span>
#include <string_view>

namespace evpack {

// Every member throws DamagedArchive for what lies outside the file.
class ElfFile {
 public:
  explicit ElfFile(std::string_view bytes);

  const Elf64_Ehdr& header() const { return table<Elf64_Ehdr>(0, 1)[0]; }
  std::span<const Elf64_Phdr> segments() const { return table<Elf64_Phdr>(header().e_phoff, header().e_phnum); }
  std::span<const Elf64_Shdr> sections() const { return table<Elf64_Shdr>(header().e_shoff, header().e_shnum); }
  std::string_view name(const Elf64_Shdr& section) const;
  std::string_view contents(const Elf64_Shdr& section) const { return slice(section.sh_offset, section.sh_size); }
  std::string_view slice(uint64_t offset, uint64_t size, size_t alignment = 1) const;

 private:
  template <class T>
  std::span<const T> table(uint64_t offset, size_t count) const {
    return {reinterpret_cast<const T*>(slice(offset, count * sizeof(T), alignof(T)).data()), count};
  }

  std::string_view bytes_;
};

}  // namespace evpack
