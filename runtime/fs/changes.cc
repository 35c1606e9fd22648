#include "runtime/fs/changes.h"

#include <fcntl.h>
#include <unistd.h>

#include "runtime/fs/app_folder.h"
#include "runtime/fs/embedded_file.h"
#include "runtime/fs/file_uses.h"
#include "runtime/fs/operations.h"
#include "runtime/payload/mapped_file.h"
#include "runtime/resolve/paths.h"

namespace evpack::fs {
namespace {

bool is_taken(const std::string& path) {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0;
}

// Whether the place is changed as any other on the disk would be.
bool is_only_on_disk(const Place& place) {
  return !place.name ||
         (place.is_unrelated && !place.is_merged && (is_out_of_reach(place) || !is_same_as(place.built, place.disk)));
}

int mark_removed(const RecordLock& lock, const Place& place) {
  if (place.built == nullptr) return 0;
  note_change(*place.name);
  return lock.set(is_build_output(*place.name) ? Tree::kRemovedInBuild : Tree::kRemoved, *place.name);
}

}  // namespace

bool is_same_as(const Archive::Entry* entry, const std::string& path) {
  struct stat status{};
  return entry != nullptr && entry->kind == Archive::Kind::kFile && lstat(path.c_str(), &status) == 0 &&
         S_ISREG(status.st_mode) && std::cmp_equal(status.st_size, entry->size) &&
         MappedFile(path).bytes() == embedded_tree().read(*entry);
}

bool is_out_of_reach(const Place& place) {
  return place.is_by_disk_name && place.built != nullptr && (holds_entry(*place.name) || is_in_package(*place.name));
}

int write_contents(const Archive::Entry& entry, const std::string& path, bool is_durable) {
  if (entry.kind == Archive::Kind::kSymlink)
    return system_call(::symlink, embedded_tree().read(entry).c_str(), path.c_str());
  Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions_of(entry)));
  if (file.get() < 0) return -errno;
  int status = write_embedded(entry, file.get());
  if (status == 0 && is_durable) status = system_call(fdatasync, file.get());
  return status < 0 ? status : system_call(::close, file.release());
}

int write_copy(const Archive::Entry& entry, const std::string& path, const std::string& temporary, timespec modified,
               bool is_durable) {
  remove_all(temporary);
  int status = write_contents(entry, temporary, is_durable);
  if (status == 0) set_modified(temporary, modified);
  if (status == 0) status = system_call(::rename, temporary.c_str(), path.c_str());
  if (status < 0) ::unlink(temporary.c_str());
  return status;
}

int through_temporary(const std::string& path, const std::function<int(const std::string&)>& write_and_rename) {
  const RecordLock lock;
  const int status = lock.status() < 0 ? UV_EXDEV : write_and_rename(record_folder() + kPartialCopy);
  return status == UV_EXDEV ? write_and_rename(std::string(parent_path(path)) + kPartialCopy) : status;
}

void end_being_a_copy(const char* path) {
  struct stat status{};
  if (lstat(path, &status) != 0 || !is_untouched_copy(status)) return;
  set_modified(path, {.tv_sec = static_cast<time_t>(embedded_time())});
}

Change::Change(Place place, Intent intent) : place_(std::move(place)), disk_(place_.disk) {
  if (is_only_on_disk(place_)) {
    status_ = place_.error;
    return;
  }
  const bool is_in_place = place_.is_on_disk() && !place_.is_unrelated;
  if (is_in_place && intent == Intent::kModify) return;
  if (place_.error < 0 && (place_.error != UV_ENOENT || intent == Intent::kModify || intent == Intent::kMoveAway)) {
    status_ = place_.error;
    return;
  }
  // Opening a pipe may block, and must not hold the lock meanwhile.
  if (struct stat status{};
      intent == Intent::kCreate && is_in_place && ::stat(disk_.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
    return;
  }
  if (status_ = error_on_way_to(place_); status_ < 0) return;
  if (place_.error < 0 && (place_.is_by_disk_name || place_.is_written)) {
    // A new file needs no mark in a folder that has one, or that is none of the app's.
    const Place parent = locate_name(std::string(parent_name(*place_.name)), place_.is_by_disk_name);
    disk_ = disk_path_of(*place_.name);
    if (parent.disk == parent_path(disk_) && !parent.is_merged && (parent.is_unrelated || parent.is_written)) return;
  }
  lock_.emplace();
  place_ = locate_name(*place_.name, place_.is_by_disk_name);  // Another process may have been first.
  status_ = prepare(intent);
}

Change::~Change() {
  if (tidies_mark_ && !is_taken(disk_)) lock_->clear(Tree::kWritten, *place_.name);
}

int Change::prepare(Intent intent) {
  const std::string& name = *place_.name;
  if (intent == Intent::kMoveAway && is_out_of_reach(place_) && !place_.is_on_disk()) return UV_ENOENT;
  note_change(name);
  int status = 0;
  if (place_.is_merged && intent == Intent::kMoveAway && !is_out_of_reach(place_)) {
    status = gather_folder();
  } else if (place_.is_merged) {
    disk_ = place_.is_on_disk() ? place_.disk : "";
    if (disk_.empty()) status = choose_store();
    if (status == 0) status = make_folders(disk_);
    if (status < 0 || intent != Intent::kReplace) return status;
  } else if (place_.is_on_disk()) {
    disk_ = place_.disk;
  } else {
    status = choose_store();
    if (status == 0 && place_.entry != nullptr && intent != Intent::kReplace) status = copy_embedded();
  }
  if (status < 0) return status;

  const bool is_gathered = place_.is_merged && intent == Intent::kMoveAway;
  if (!is_within(disk_, record_folder())) {
    tidies_mark_ = true;
    status = is_gathered ? 0 : lock_->set(Tree::kWritten, name);
    // A folder that the code names may be writable in an app's folder that is not.
    if (place_.built == nullptr && (place_.is_by_disk_name || naming_of(name) != Naming::kUnnamed)) status = 0;
  }
  if (status < 0 || intent != Intent::kMoveAway || is_out_of_reach(place_)) return status;
  if (!place_.is_merged) end_being_a_copy(disk_.c_str());
  return mark_removed(*lock_, place_);
}

// Sets disk_ for something that is not on the disk yet, and makes the folders that are only embedded.
int Change::choose_store() {
  const std::string& name = *place_.name;
  const Place parent = locate_name(std::string(parent_name(name)), place_.is_by_disk_name);
  const bool is_in_record = parent.is_on_disk() && is_within(parent.disk, record_folder());
  const bool parent_exists = parent.is_embedded_folder() || parent.is_merged;
  if (parent.entry != nullptr && !parent_exists) return UV_ENOTDIR;
  disk_ = disk_path_of(name);

  struct stat status{};
  const int found = system_call(lstat, disk_.c_str(), &status);
  const bool is_folder = found == 0 && S_ISDIR(status.st_mode) && (place_.entry == nullptr || place_.is_merged);
  const bool is_reusable = is_folder || (found == 0 && is_untouched_copy(status)) || is_same_as(place_.entry, disk_);
  const bool is_new_by_disk_name = place_.is_by_disk_name && place_.entry == nullptr;
  // A node_modules folder beside the executable would be found by other programs.
  const bool is_among_packages = parent_exists && is_in_package(name) && !place_.is_by_disk_name;
  if (is_in_record && place_.entry == nullptr) {
    disk_ = resolve_path(parent.disk, base_name(name));
  } else if (parent_exists && !is_new_by_disk_name && belongs_to_build(name)) {
    disk_ = path_in(Tree::kFilesOfBuild, name);
  } else if (is_among_packages || (found == 0 ? !is_reusable : found == UV_ENOTDIR && parent_exists)) {
    disk_ = path_in(Tree::kFiles, name);
  } else {
    takes_hidden_folder_ = is_folder && place_.error < 0;
    if (!parent_exists) return 0;  // The kernel decides.
  }
  if (is_within(disk_, record_folder()) && lock_->status() < 0) return lock_->status();
  return make_folders(std::string(parent_path(disk_)));
}

int Change::copy_embedded() {
  if (lock_->status() < 0) return lock_->status();
  struct stat found{};
  const bool is_there =
      is_same_as(place_.entry, disk_) && lstat(disk_.c_str(), &found) == 0 && !is_outdated_copy(found);
  const auto write = [&](const std::string& temporary) {
    return write_copy(*place_.entry, disk_, temporary, copy_stamp(), true);
  };
  const int status = is_there ? 0 : through_temporary(disk_, write);
  if (status == 0) EmbeddedFile::move_readers(*place_.entry, disk_);
  return status;
}

int Change::gather_folder() {
  if (name_is_within(app_facts().project, *place_.name)) return UV_EBUSY;
  const auto folder = gather_on_disk(place_);
  if (!folder) return folder.error();
  disk_ = *folder;
  // What else lies there is not the app's to move.
  const bool is_all_ours = names_on_disk(disk_).size() == list_merged(locate_name(*place_.name)).size();
  return is_all_ours || place_.is_by_disk_name ? 0 : UV_EXDEV;
}

std::expected<std::string, int> gather_on_disk(const Place& folder) {
  const Change top(folder, Intent::kModify);
  if (top.status() < 0) return std::unexpected(top.status());
  for (const Child& child : list_merged(folder)) {
    std::expected<std::string, int> disk = child.place.disk;
    if (child.place.is_merged) {
      disk = gather_on_disk(child.place);
    } else if (child.place.entry != nullptr) {
      const Change copy(child.place, Intent::kModify);
      disk = copy.status() < 0 ? std::unexpected(copy.status()) : decltype(disk)(copy.disk());
    }
    if (!disk) return disk;
    if (*disk != resolve_path(top.disk(), child.name)) return std::unexpected(UV_EXDEV);
  }
  return resolve_path("/", top.disk());
}

int remove_file(const Place& place) {
  if (place.error < 0) return place.error;
  if (is_only_on_disk(place) || (place.is_on_disk() && is_out_of_reach(place)))
    return system_call(::unlink, place.disk.c_str());
  if (place.is_embedded_folder()) return UV_EISDIR;
  if (is_out_of_reach(place)) return 0;
  if (struct stat status{}; place.is_on_disk() && lstat(place.disk.c_str(), &status) == 0 && S_ISDIR(status.st_mode))
    return UV_EISDIR;
  if (place.built == nullptr && !may_be_recorded(*place.name, Freshness::kExact))
    return system_call(::unlink, place.disk.c_str());

  const RecordLock lock;
  const Place now = locate_name(*place.name, place.is_by_disk_name);
  if (now.error < 0) return now.error;
  int status = mark_removed(lock, now);
  if (status < 0) return status;
  if (now.is_on_disk()) {
    status = system_call(::unlink, now.disk.c_str());
  } else {
    // An earlier build's copy would be taken for the app's own file.
    for (const std::string& store : stores_of(*now.name)) {
      struct stat copy{};
      const bool is_copy = lstat(store.c_str(), &copy) == 0 && is_untouched_copy(copy);
      if (is_copy || is_same_as(now.entry, store)) ::unlink(store.c_str());
    }
  }
  if (status == 0) lock.clear(Tree::kWritten, *now.name);
  return status;
}

int remove_empty_folder(const Place& place) {
  if (place.error < 0) return place.error;
  if (is_only_on_disk(place) || (place.is_on_disk() && is_out_of_reach(place)))
    return system_call(rmdir, place.disk.c_str());
  if (place.entry != nullptr && !place.is_merged) return UV_ENOTDIR;
  if (is_out_of_reach(place)) return 0;
  const std::string& name = *place.name;
  if (place.built == nullptr && !may_be_recorded(name, Freshness::kExact))
    return system_call(rmdir, place.disk.c_str());

  const RecordLock lock;
  int status = 0;
  if (place.is_merged) {
    if (!list_merged(locate_name(name, place.is_by_disk_name)).empty()) return UV_ENOTEMPTY;
    if (name_is_within(app_facts().project, name)) return UV_EBUSY;
    status = mark_removed(lock, place);
    if (status < 0) return status;
    for (const std::string& store : stores_of(name)) rmdir(store.c_str());
  } else {
    status = system_call(rmdir, place.disk.c_str());
  }
  if (status == 0 || status == UV_ENOENT) lock.clear(Tree::kWritten, name);
  return status;
}

}  // namespace evpack::fs
