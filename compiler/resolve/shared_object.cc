#include "compiler/resolve/shared_object.h"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <elf.h>

#include <cstring>

#include "compiler/resolve/paths.h"

namespace evpack {
namespace {

std::string_view slice(std::string_view bytes, uint64_t offset, uint64_t size) {
  return offset <= bytes.size() ? bytes.substr(offset, size) : "";
}

template <class Record>
std::vector<Record> records_in(std::string_view bytes) {
  std::vector<Record> records(bytes.size() / sizeof(Record));
  if (!records.empty()) std::memcpy(records.data(), bytes.data(), records.size() * sizeof(Record));
  return records;
}

std::string_view string_at(std::string_view table, uint64_t offset) {
  const std::string_view rest = slice(table, offset, table.size());
  return rest.substr(0, rest.find('\0'));
}

void read_dynamic(std::string_view entries, uint64_t offset, std::string_view strings, SharedObject& object) {
  for (const Elf64_Dyn& entry : records_in<Elf64_Dyn>(entries)) {
    if (entry.d_tag == DT_NEEDED) {
      object.needed.emplace_back(string_at(strings, entry.d_un.d_val));
      object.needed_offsets.push_back(offset);
    }
    offset += sizeof(entry);
    object.has_name |= entry.d_tag == DT_SONAME || entry.d_tag == DT_VERDEF;
    if (entry.d_tag == DT_RUNPATH || entry.d_tag == DT_RPATH) {
      object.search_paths = absl::StrSplit(string_at(strings, entry.d_un.d_val), ':', absl::SkipEmpty());
    }
  }
}

std::string_view find_engine_symbol(std::string_view symbols, std::string_view strings) {
  for (const Elf64_Sym& symbol : records_in<Elf64_Sym>(symbols)) {
    if (symbol.st_shndx != SHN_UNDEF || ELF64_ST_BIND(symbol.st_info) == STB_WEAK) continue;
    const std::string_view name = string_at(strings, symbol.st_name);
    if (name.starts_with("_ZN2v8") || name.starts_with("_ZNK2v8") || name == "node_module_register") return name;
  }
  return "";
}

}  // namespace

std::vector<std::string> SharedObject::own_search_paths(std::string_view folder) const {
  std::vector<std::string> folders;
  for (const std::string& path : search_paths) {
    const std::string relative = absl::StrReplaceAll(path, {{"${ORIGIN}", "."}, {"$ORIGIN", "."}});
    if (path.starts_with('$') && relative != path) folders.push_back(resolve_path(folder, relative));
  }
  return folders;
}

std::optional<SharedObject> read_shared_object(std::string_view bytes) {
  if (bytes.size() < sizeof(Elf64_Ehdr) || !bytes.starts_with(ELFMAG)) return std::nullopt;
  const Elf64_Ehdr header = records_in<Elf64_Ehdr>(bytes.substr(0, sizeof(Elf64_Ehdr))).front();
  const uint8_t system = header.e_ident[EI_OSABI];
  if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_machine != EM_X86_64 ||
      (system != ELFOSABI_SYSV && system != ELFOSABI_GNU)) {
    return std::nullopt;
  }

  SharedObject object;
  const auto sections = records_in<Elf64_Shdr>(slice(bytes, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr)));
  const auto contents = [&](const Elf64_Shdr& section) { return slice(bytes, section.sh_offset, section.sh_size); };
  for (const Elf64_Shdr& section : sections) {
    if (section.sh_link >= sections.size()) continue;
    const std::string_view strings = contents(sections[section.sh_link]);
    if (section.sh_type == SHT_DYNAMIC) read_dynamic(contents(section), section.sh_offset, strings, object);
    if (section.sh_type == SHT_DYNSYM) object.engine_symbol = find_engine_symbol(contents(section), strings);
  }
  const auto is_other_libc = [](const std::string& name) { return name == "libc.so" || name.starts_with("libc.musl"); };
  if (std::ranges::any_of(object.needed, is_other_libc)) return std::nullopt;
  return object;
}

}  // namespace evpack
