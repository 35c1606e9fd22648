#include "packer/build/small.h"

#include "runtime/core/stdlib.h"
#include "runtime/payload/packed_runtime.h"
#include "runtime/payload/payload.h"

namespace evpack {

void shrink_sections(std::vector<ArchiveItem>& sections) {
  const auto is_cache = [](const ArchiveItem& item) { return item.name.starts_with(kStdlibCachePrefix); };
  const auto later_locale_data = std::span(section::kLocaleData).subspan(1);
  for (ArchiveItem& section : sections) {
    if (std::exchange(section.is_precompressed, false))
      section.contents = items_of(Archive(section.contents))[0].contents;
    const bool is_nested = !section.compress && section.contents.starts_with(Archive::kMagic);
    // Those are as small as they get.
    if (!is_nested || section.name == kDeferredCodeSection || std::ranges::contains(later_locale_data, section.name))
      continue;
    std::vector<ArchiveItem> items = items_of(Archive(section.contents));
    if (section.name == section::kStdlib) std::erase_if(items, is_cache);
    section.contents = write_archive(items, kSmallestCompression);
  }
}

}  // namespace evpack
