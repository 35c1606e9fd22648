// User and group ids. A name is looked up in the system's databases; -1 means that it is unknown.
#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include <cerrno>

#include "runtime/binding/binding.h"

namespace evpack {
namespace {

int64_t user_id(const std::string& name) {
  const passwd* user = getpwnam(name.c_str());
  return user == nullptr ? int64_t{-1} : user->pw_uid;
}

int64_t group_id(const std::string& name) {
  const group* found = getgrnam(name.c_str());
  return found == nullptr ? int64_t{-1} : found->gr_gid;
}

std::optional<std::string> user_name(uint32_t id) {
  const passwd* user = getpwuid(id);
  return user == nullptr ? std::nullopt : std::optional<std::string>(user->pw_name);
}

template <auto get>
uint32_t get_id() {
  return get();
}

template <auto set>
int set_id(uint32_t id) {
  return set(id) == 0 ? 0 : -errno;
}

std::vector<gid_t> get_groups() {
  std::vector<gid_t> groups(getgroups(0, nullptr));
  groups.resize(std::max(0, getgroups(static_cast<int>(groups.size()), groups.data())));
  if (!std::ranges::contains(groups, getegid())) groups.push_back(getegid());
  return groups;
}

int set_groups(const std::vector<gid_t>& groups) { return setgroups(groups.size(), groups.data()) == 0 ? 0 : -errno; }

int init_groups(const std::string& user, uint32_t extra_group) {
  return initgroups(user.c_str(), extra_group) == 0 ? 0 : -errno;
}

EVPACK_BINDINGS(credentials, launch_state<user_id>("userId"), launch_state<group_id>("groupId"),
                launch_state<user_name>("userName"), launch_state<get_id<getuid>>("getuid"),
                launch_state<get_id<geteuid>>("geteuid"), launch_state<get_id<getgid>>("getgid"),
                launch_state<get_id<getegid>>("getegid"), launch_state<get_groups>("getgroups"),
                effect<set_id<setuid>>("setuid"), effect<set_id<seteuid>>("seteuid"), effect<set_id<setgid>>("setgid"),
                effect<set_id<setegid>>("setegid"), effect<set_groups>("setgroups"), effect<init_groups>("initgroups"));

}  // namespace
}  // namespace evpack
