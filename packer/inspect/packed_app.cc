#include "packer/inspect/packed_app.h"

#include "compiler/project/package_info.h"
#include "packer/payload/elf.h"
#include "runtime/payload/code_checksum.h"
#include "runtime/payload/packed_runtime.h"
#include "runtime/payload/payload.h"

namespace evpack {
namespace {

// A block that repeats another takes no room.
uint64_t stored_size_of(const Archive& archive, std::span<const Archive::Entry> entries) {
  uint64_t total = 0;
  std::map<uint64_t, uint64_t> first_positions;  // By offset.
  for (const Archive::Entry& entry : entries) {
    uint64_t size = archive.stored_size(entry);
    for (const Archive::Block& block : archive.blocks_of(entry)) {
      const bool repeats = first_positions.try_emplace(block.offset, block.position).first->second != block.position;
      if (repeats) size -= std::min(size, block.stored_size);
    }
    total += size;
  }
  return total;
}

}  // namespace

PackedApp::PackedApp(std::string_view executable) : size(executable.size()), sections(find_payload(executable)) {
  if (sections.find(section::kManifest) == nullptr) throw DamagedArchive("it holds no app");
  verify_code(executable);
  sections.verify();
  files = Archive(sections.view(sections.at(section::kFiles)));
  auto parsed = parse_json("", sections.read(sections.at(section::kManifest)));
  if (!parsed) throw DamagedArchive("its manifest is not JSON");
  manifest = std::move(*parsed);
}

std::vector<Share> PackedApp::parts() const {
  uint64_t rest = sections.bytes().size();
  rest -= std::min(rest, stored_size_of(sections, sections.entries_with_prefix(kDeferredCodeSection)));
  std::vector<Share> parts = {{.name = "runtime", .stored_size = size - rest}};
  for (const auto& [name, prefix] :
       {std::pair("stdlib", section::kStdlib), {"snapshots", "snapshot/"}, {"files", section::kFiles}}) {
    Share& part = parts.emplace_back(name);
    part.stored_size = stored_size_of(sections, sections.entries_with_prefix(prefix));
    rest -= std::min(rest, part.stored_size);
  }
  parts.push_back({.name = "other", .stored_size = rest});
  return parts;
}

std::vector<Share> PackedApp::packages() const {
  std::map<std::string, std::string> labels;
  for (const Json& package : manifest["packages"].items) {
    const std::string& version = package["version"].text;
    labels["/" + package["folder"].text] = absl::StrCat(package["name"].text, version.empty() ? "" : "@", version);
  }
  std::map<std::string, Share> shares;
  for (const Archive::Entry& entry : files.entries()) {
    if (entry.kind != Archive::Kind::kFile) continue;
    const std::string path = absl::StrCat("/", files.name(entry));
    const std::string folder(installed_package_of(path));
    const std::string label = folder.empty() ? "(the app)" : labels.try_emplace(folder, folder.substr(1)).first->second;
    Share& share = shares.try_emplace(label, label).first->second;
    share.stored_size += files.stored_size(entry);
    share.size += entry.size;
    share.files++;
  }
  auto sorted = shares | std::views::values | std::ranges::to<std::vector>();
  std::ranges::stable_sort(sorted, std::greater(), &Share::stored_size);
  return sorted;
}

}  // namespace evpack
