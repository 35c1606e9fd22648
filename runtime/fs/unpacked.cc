#include "runtime/fs/unpacked.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <set>

#include "runtime/binding/binding.h"
#include "runtime/fs/app_folder.h"
#include "runtime/fs/changes.h"
#include "runtime/fs/mirror.h"
#include "runtime/fs/mirror_changes.h"
#include "runtime/resolve/paths.h"

namespace evpack::fs {
namespace {

constinit std::atomic<bool> has_unpacked = false;

std::string mirror_of(std::string_view name) { return Mirror::own().path_of(name); }

bool is_up_to_date(const Place& place) {
  const std::string path = mirror_of(*place.name);
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0) return false;
  if (place.is_merged) return S_ISDIR(status.st_mode);
  if (!Mirror::is_stamped(*place.name, status)) return false;
  std::error_code ignored;
  if (place.entry == nullptr)
    return std::filesystem::read_symlink(path, ignored) == Mirror::link_target_for(place.disk);
  return S_ISLNK(status.st_mode) == (place.entry->kind == Archive::Kind::kSymlink) &&
         std::cmp_equal(status.st_size, place.entry->size);
}

// Returns libuv's status.
int update(const Place& place) {
  const std::string& name = *place.name;
  if (is_up_to_date(place) || (!is_in_package(name) && Mirror::own().has_changes(name))) return 0;
  const std::string path = mirror_of(name);
  if (place.entry == nullptr || place.is_merged) remove_all(path);
  if (place.is_merged) return make_folders(path);
  if (const int status = make_folders(std::string(parent_path(path))); status < 0) return status;
  if (place.entry == nullptr) return Mirror::own().link(name, place.disk);
  return write_copy(*place.entry, path, Mirror::own().temporary_path(), Mirror::stamp_of(name), false);
}

// For a name that its folder in the mirror lacks. Returns libuv's status.
int add(const Place& place) {
  const std::string& name = *place.name;
  if (place.is_merged) return make_folders(mirror_of(name));
  // Half of one of the app's own files would pass for a child's change. In a package it is only out of date.
  if (place.entry == nullptr || !is_in_package(name)) return update(place);
  const int status = write_contents(*place.entry, mirror_of(name), false);
  if (status == 0) Mirror::own().stamp(name);
  return status;
}

int mirror(const Place& place, Extent extent, std::string_view package, bool is_new = false) {
  const int updated = is_new ? add(place) : update(place);
  if (updated < 0 || !place.is_merged || extent == Extent::kItself) return updated;
  const std::vector<Child> children = list_merged(place);
  std::set<std::string> present;
  if (!is_new) present.insert_range(names_on_disk(mirror_of(*place.name)));
  for (const std::string& each : present) {
    const std::string name = join_names(*place.name, each);
    if (!std::ranges::binary_search(children, each, {}, &Child::name) && !Mirror::own().has_changes(name))
      remove_all(mirror_of(name));
  }
  for (const Child& child : children) {
    const std::string& name = *child.place.name;
    const bool is_other = package_folder_of(name) != package && !name_is_within(app_facts().project, name);
    if (extent == Extent::kWithoutOtherPackages && is_other) continue;
    const int status = mirror(child.place, extent == Extent::kEntries ? Extent::kItself : extent, package,
                              !present.contains(child.name));
    if (status < 0) return status;
  }
  return 0;
}

// A link that once stood for a whole folder would lead what follows into the app's data.
void remove_links_above(std::string_view name) {
  for (size_t end = name.find('/'); end != std::string_view::npos; end = name.find('/', end + 1))
    ::unlink(mirror_of(name.substr(0, end)).c_str());
}

// Their programs may have outlived them.
void keep_changes_of_other_builds() {
  for (const Mirror& other : Mirror::of_other_builds()) {
    const Mirror::Lock lock(other);
    keep_changes(other, "");
  }
}

}  // namespace

std::expected<std::string, int> unpack(const std::string& name, Extent extent) {
  if (Mirror::own().root().empty()) return std::unexpected(UV_EROFS);
  if (!has_unpacked.exchange(true)) keep_changes_of_other_builds();
  if (const Place place = locate_name(name); extent == Extent::kItself && place.error == 0 && is_up_to_date(place))
    return mirror_of(name);
  const Mirror::Lock lock(Mirror::own());
  remove_links_above(name);
  if (extent > Extent::kEntries) keep_changes(Mirror::own(), name);
  const Place place = locate_name(name);
  const int status = place.error < 0 ? place.error : mirror(place, extent, package_folder_of(name));
  if (status < 0) return std::unexpected(status);
  return mirror_of(name);
}

void keep_unpacked_changes() {
  if (!has_unpacked) return;
  const Mirror::Lock lock(Mirror::own());
  keep_changes(Mirror::own(), "");
}

std::string virtual_for_unpacked(std::string path) {
  if (in_sandbox || path.find(kVirtualTop, 1) == std::string::npos || !has_app_folder()) return path;
  const size_t start = path.find(Mirror::own_suffix());
  return start == std::string::npos ? path : path.replace(0, start + Mirror::own_suffix().size(), kVirtualRoot);
}

}  // namespace evpack::fs
