#include "packer/payload/runtime_packing.h"

#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <future>
#include <memory>
#include <ranges>
#include <vector>

#include "runtime/payload/archive.h"
#include "runtime/payload/code_checksum.h"
#include "runtime/payload/elf_file.h"
#include "runtime/payload/packed_runtime.h"

namespace evpack {
namespace {

// Higher levels take twice as long, for a thousandth of the size.
constexpr int kLevel = 19;
constexpr int kWindowOfWholeCode = 25;

template <class T>
std::string_view bytes_of(std::span<T> records) {
  return {reinterpret_cast<const char*>(records.data()), records.size_bytes()};
}

std::string compress(std::string_view contents) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> encoder(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(encoder.get(), ZSTD_c_compressionLevel, kLevel);
  ZSTD_CCtx_setParameter(encoder.get(), ZSTD_c_windowLog, kWindowOfWholeCode);
  ZSTD_CCtx_setParameter(encoder.get(), ZSTD_c_checksumFlag, 1);
  std::string frame(ZSTD_compressBound(contents.size()), '\0');
  const size_t size = ZSTD_compress2(encoder.get(), frame.data(), frame.size(), contents.data(), contents.size());
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  frame.resize(size);
  return frame;
}

// Empty unless cmake/link has linked it.
std::span<const DeferredPart> deferred_parts(const ElfFile& file) {
  for (const Elf64_Shdr& section : file.sections()) {
    if (file.name(section) == "evpack_deferred_parts") return file.entries<DeferredPart>(section);
  }
  return {};
}

// An executable whose loaded segments can be given other contents.
class Image {
 public:
  struct Segment : Elf64_Phdr {
    std::string contents;  // Only of a PT_LOAD.
  };

  explicit Image(std::string_view bytes) : file_(bytes), sections_(std::from_range, file_.sections()) {
    for (const Elf64_Phdr& header : file_.segments()) {
      segments_.push_back(
          {header, std::string(header.p_type == PT_LOAD ? file_.slice(header.p_offset, header.p_filesz) : "")});
    }
  }

  Elf64_Shdr& section(std::string_view name) {
    const auto found = std::ranges::find(sections_, name, [&](const Elf64_Shdr& it) { return file_.name(it); });
    if (found == sections_.end()) throw DamagedArchive("its runtime lacks the section " + std::string(name));
    return *found;
  }

  Segment& segment_at(uint64_t address) {
    const auto is_before = [&](const Segment& it) { return it.p_type == PT_LOAD && it.p_vaddr <= address; };
    const auto found = std::ranges::find_last_if(segments_, is_before);
    if (found.empty()) throw DamagedArchive("a section of its runtime is not loaded");
    return found.front();
  }

  // Takes the rest of a segment out of the file. Loaders give zeros in its place only to a writable segment.
  std::string take_from(uint64_t address) {
    Segment& segment = segment_at(address);
    segment.p_flags = PF_R | PF_W;
    for (Elf64_Shdr& section : sections_) {
      if (section.sh_addr < segment.p_vaddr || section.sh_addr >= segment.p_vaddr + segment.p_memsz) continue;
      // strip derives a segment from its sections.
      section.sh_flags = (section.sh_flags & ~uint64_t{SHF_EXECINSTR | SHF_MERGE | SHF_STRINGS}) | SHF_WRITE;
      if (section.sh_addr >= address) section.sh_type = SHT_NOBITS;
    }
    std::string rest = segment.contents.substr(address - segment.p_vaddr);
    segment.contents.resize(address - segment.p_vaddr);
    return rest;
  }

  std::string write() && {
    std::string out;
    for (Segment& segment : segments_) {
      if (segment.p_type != PT_LOAD) continue;
      segment.p_offset = out.size() + (segment.p_vaddr - out.size()) % segment.p_align;
      segment.p_filesz = segment.contents.size();
      out.resize(segment.p_offset);
      out += segment.contents;
    }
    std::vector<Elf64_Phdr> segments(segments_.begin(), segments_.end());
    for (Elf64_Phdr& segment : segments) {
      if (segment.p_vaddr != 0) segment.p_offset = offset_of(segment.p_vaddr);
    }
    Elf64_Ehdr header = file_.header();
    for (Elf64_Shdr& section : sections_) {
      if ((section.sh_flags & SHF_ALLOC) != 0) {
        section.sh_offset = offset_of(section.sh_addr);
      } else if (&section == &sections_[header.e_shstrndx]) {
        const std::string_view names = file_.contents(section);
        section.sh_offset = out.size();
        out += names;
      } else {
        section = {};
      }
    }
    header.e_shoff = __builtin_align_up(out.size(), alignof(Elf64_Shdr));
    out.resize(header.e_shoff);
    out += bytes_of(std::span(sections_));
    std::memcpy(out.data(), &header, sizeof(header));
    std::ranges::copy(bytes_of(std::span(segments)), out.data() + header.e_phoff);
    return out;
  }

 private:
  uint64_t offset_of(uint64_t address) {
    const Segment& segment = segment_at(address);
    return segment.p_offset + std::min(address - segment.p_vaddr, segment.p_filesz);
  }

  ElfFile file_;
  std::vector<Segment> segments_;
  std::vector<Elf64_Shdr> sections_;
};

}  // namespace

std::string without_deferred_code(std::string_view linked) {
  const std::span<const DeferredPart> parts = deferred_parts(ElfFile(linked));
  Image image(linked);
  if (!parts.empty()) image.take_from(parts.front().start);
  return std::move(image).write();
}

std::vector<ArchiveItem> deferred_code(std::string_view linked) {
  const ElfFile file(linked);
  Image image(linked);
  std::vector<std::future<std::string>> frames;
  for (const auto [start, end] : deferred_parts(file)) {
    const Image::Segment& segment = image.segment_at(start);
    std::string code = segment.contents.substr(start - segment.p_vaddr, end - start);
    convert_calls(code, file.header().e_machine, 1);
    frames.push_back(std::async(std::launch::async, compress, std::move(code)));
  }
  std::vector<ArchiveItem> items;
  items.reserve(frames.size());
  for (std::future<std::string>& frame : frames) {
    items.push_back({.name = std::to_string(items.size()), .contents = frame.get(), .compress = false});
  }
  return items;
}

std::string pack_runtime(std::string_view runtime) {
  verify_code(runtime);
  Image image(runtime);
  const Elf64_Shdr& early = image.section(".rodata.early");
  Elf64_Shdr& packed = image.section(".packed");
  Image::Segment& code_segment = image.segment_at(packed.sh_addr);

  const uint64_t constants_address = early.sh_addr + early.sh_size;
  const std::string constants = image.take_from(constants_address);
  std::string code = image.take_from(packed.sh_addr);
  convert_calls(code, ElfFile(runtime).header().e_machine, 1);
  std::future<std::string> compressing = std::async(std::launch::async, compress, constants);
  const std::string code_frame = compress(code);
  const std::string constants_frame = compressing.get();

  PackedRuntime parts = {.constants = {image.segment_at(early.sh_addr).p_vaddr, constants_address, constants.size(),
                                       constants_frame.size()},
                         .code = {code_segment.p_vaddr, packed.sh_addr, code.size(), code_frame.size()}};
  parts.checksum = checksum_of(parts.constants, parts.code);
  std::string contents = std::string(bytes_of(std::span(&parts, 1))) + constants_frame + code_frame;
  // The kernel would clear the rest of the last page, and kill a truncated file for lacking it.
  contents.resize(__builtin_align_up(contents.size(), code_segment.p_align));
  code_segment.contents += contents;
  packed.sh_type = SHT_PROGBITS;
  packed.sh_size = contents.size();
  Elf64_Shdr& text = image.section(".text");
  text.sh_size -= packed.sh_addr + packed.sh_size - text.sh_addr;
  text.sh_addr = packed.sh_addr + packed.sh_size;

  std::string result = std::move(image).write();
  seal_code(result);
  return result;
}

}  // namespace evpack
