#include "packer/snapshot/likely_variables.h"

#include <absl/strings/match.h>

#include <algorithm>

namespace evpack {
namespace {

constexpr std::string_view kUsual[] = {"_",    "COLORTERM", "DISPLAY", "EDITOR",   "HOME",         "HOST", "HOSTNAME",
                                       "LANG", "LANGUAGE",  "LC_ALL",  "LC_CTYPE", "LOGNAME",      "PATH", "PORT",
                                       "PWD",  "SHELL",     "SHLVL",   "TERM",     "TERM_PROGRAM", "TZ",   "USER"};
constexpr std::string_view kUsualFamilies[] = {"XDG_", "SSH_", "npm_"};
constexpr std::string_view kSwitchFamilies[] = {"DEBUG", "NODE_", "NO_COLOR", "FORCE_COLOR"};

}  // namespace

bool is_likely_set(std::string_view name, bool read_by_own_code) {
  const auto starts_name = [&](std::string_view family) { return name.starts_with(family); };
  if (read_by_own_code) return std::ranges::none_of(kSwitchFamilies, starts_name);
  return std::ranges::contains(kUsual, name) || std::ranges::any_of(kUsualFamilies, starts_name);
}

bool is_likely_prefix(std::string_view prefix) {
  const auto has_prefix = [&](std::string_view name) { return absl::StartsWithIgnoreCase(name, prefix); };
  return std::ranges::any_of(kUsual, has_prefix) || std::ranges::any_of(kUsualFamilies, has_prefix);
}

bool describes_terminal(std::string_view name) {
  return name == "TERM" || name == "TERM_PROGRAM" || name == "COLORTERM";
}

}  // namespace evpack
