#include "runtime/payload/elf_file.h"

#include "runtime/payload/archive.h"

namespace evpack {

ElfFile::ElfFile(std::string_view bytes) : bytes_(bytes) {
  if (!bytes.starts_with(ELFMAG)) throw DamagedArchive("it is not an ELF executable");
}

std::string_view ElfFile::slice(uint64_t offset, uint64_t size, size_t alignment) const {
  if (offset > bytes_.size() || size > bytes_.size() - offset) throw DamagedArchive("it is cut short");
  if (offset % alignment != 0) throw DamagedArchive("an ELF table is misplaced");
  return bytes_.substr(offset, size);
}

std::string_view ElfFile::name(const Elf64_Shdr& section) const {
  if (header().e_shstrndx >= sections().size()) throw DamagedArchive("its sections have no names");
  const std::string_view names = contents(sections()[header().e_shstrndx]);
  if (section.sh_name >= names.size()) throw DamagedArchive("a section has no name");
  return names.substr(section.sh_name, names.find('\0', section.sh_name) - section.sh_name);
}

}  // namespace evpack
