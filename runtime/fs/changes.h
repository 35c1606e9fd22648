// Every change to a path is a system call on the disk. These ready the disk for it, and record it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "runtime/fs/place.h"

namespace evpack::fs {

enum class Intent : uint8_t {
  kModify,    // It must exist.
  kCreate,    // It may exist, and then keeps its contents.
  kReplace,   // Its contents do not matter.
  kMoveAway,  // With all that is in it.
};

// Make the system call while this lives. Outside the app's folder it is only the path.
class Change {
 public:
  Change(const Path& path, Intent intent, Follow follow) : Change(locate(path, follow), intent) {}
  Change(Place place, Intent intent);
  ~Change();
  Change(const Change&) = delete;
  Change& operator=(const Change&) = delete;

  // libuv's status: of the preparation if that failed, or else of `call`, which is given the path on the disk.
  auto run(auto call) const { return status_ < 0 ? status_ : call(disk_.c_str()); }
  int status() const { return status_; }
  const std::string& disk() const { return disk_; }
  // Whether a folder was there that the app could not see, such as a volume.
  bool takes_hidden_folder() const { return takes_hidden_folder_; }
  // Somebody else makes the file, later.
  void keep_mark() { tidies_mark_ = false; }

 private:
  int prepare(Intent intent);
  int choose_store();
  int copy_embedded();
  int gather_folder();

  Place place_;
  std::string disk_;
  std::optional<RecordLock> lock_;
  int status_ = 0;
  bool tidies_mark_ = false;
  bool takes_hidden_folder_ = false;
};

// A program that cleans up `dist` or `node_modules` in its working directory does not mean its own code.
bool is_out_of_reach(const Place& place);

// unlink() and rmdir(). They return libuv's status.
int remove_file(const Place& place);
int remove_empty_folder(const Place& place);

// Copies what is embedded in a merged folder to the disk. Returns the one folder that then holds it all, or libuv's
// status: EXDEV if its entries lie in several.
std::expected<std::string, int> gather_on_disk(const Place& folder);

// Nothing may be at `path`. Returns libuv's status.
int write_contents(const Archive::Entry& entry, const std::string& path, bool is_durable);
// Writes an entry whole under a temporary name, and renames it to `path`. Returns libuv's status.
int write_copy(const Archive::Entry& entry, const std::string& path, const std::string& temporary, timespec modified,
               bool is_durable);
inline constexpr const char* kPartialCopy = "/.evpack-partial";
// Gives a temporary name for `path` that the app does not see, unless only its own folder is on its file system.
int through_temporary(const std::string& path, const std::function<int(const std::string&)>& write_and_rename);

// Whether the file on the disk has the entry's contents, as in the project that the executable was built from.
bool is_same_as(const Archive::Entry* entry, const std::string& path);

// A change of a file's mode, owner or name leaves its time as it is, so a copy would still pass for untouched.
void end_being_a_copy(const char* path);

}  // namespace evpack::fs
