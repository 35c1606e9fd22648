#include "runtime/core/guards.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "runtime/payload/commands.h"
#include "runtime/payload/payload.h"
#include "runtime/system/clock.h"

namespace evpack {
namespace {

constexpr char kEndOfList = '.';

std::string take_field(std::string_view& encoded) {
  const std::string_view field = encoded.substr(0, encoded.find('\0'));
  encoded.remove_prefix(std::min(encoded.size(), field.size() + 1));
  return std::string(field);
}

bool sizes_heap(std::string_view option) { return option.starts_with("--max") && option.contains("space"); }

// None of these changes how code is compiled, or what a stdlib module defines. One that is not here costs only time.
bool acts_at_start(std::string_view option) {
  constexpr std::string_view kOptions[] = {"--conditions",
                                           "--disable-warning",
                                           "--dns-result-order",
                                           "--enable-source-maps",
                                           "--env-file",
                                           "--env-file-if-exists",
                                           "--experimental-loader",
                                           "--expose-gc",
                                           "--heapsnapshot-signal",
                                           "--import",
                                           "--max-http-header-size",
                                           "--no-deprecation",
                                           "--no-warnings",
                                           "--require",
                                           "--stack-trace-limit",
                                           "--throw-deprecation",
                                           "--title",
                                           "--trace-deprecation",
                                           "--trace-uncaught",
                                           "--trace-warnings",
                                           "--unhandled-rejections"};
  return sizes_heap(option) || std::ranges::contains(kOptions, option);
}

// Coverage counts only code that is compiled after it has begun.
bool adds_only(const LaunchArguments& launch, bool (*is_allowed)(std::string_view)) {
  const auto is_harmless = [&](const NodeOption& option) {
    return is_allowed(option.name) || std::ranges::contains(packed_options().options, option);
  };
  return std::ranges::all_of(launch.options, is_harmless) && std::getenv("NODE_V8_COVERAGE") == nullptr;
}

bool has_no_added_options(const LaunchArguments& launch) {
  return adds_only(launch, sizes_heap) && launch.exec_arguments.empty() && std::getenv("NODE_CHANNEL_FD") == nullptr &&
         std::getenv("NODE_UNIQUE_ID") == nullptr;
}

}  // namespace

bool Guard::holds(const LaunchArguments& launch) const {
  switch (kind) {
    case Kind::kVariableIs: {
      const char* actual = std::getenv(subject.c_str());
      return actual != nullptr && actual == value;
    }
    case Kind::kVariableUnset:
      return std::getenv(subject.c_str()) == nullptr;
    case Kind::kNoVariableStartsWith:
      for (char** variable = environ; *variable != nullptr; variable++) {
        if (absl::StartsWithIgnoreCase(*variable, subject)) return false;
      }
      return true;
    case Kind::kIsTerminal:
    case Kind::kIsNotTerminal:
      return (isatty(subject[0] - '0') == 1) == (kind == Kind::kIsTerminal);
    case Kind::kPathAbsent:
      return faccessat(AT_FDCWD, subject.c_str(), F_OK, AT_SYMLINK_NOFOLLOW) != 0 && errno == ENOENT;
    case Kind::kFileAsBuilt:
    case Kind::kNotedFilesAsBuilt:
      return file_guard_holds(*this);
    case Kind::kArgumentAbsent:
      return !std::ranges::contains(launch.arguments, subject);
    case Kind::kGuessesHold:
      return true;
    case Kind::kNoAddedOptions:
      return has_no_added_options(launch);
    case Kind::kOptionsActAtStart:
      return adds_only(launch, acts_at_start);
  }
  return false;
}

std::string Guard::describe() const {
  switch (kind) {
    case Kind::kVariableIs:
      return absl::StrCat(subject, " is \"", value, "\"");
    case Kind::kVariableUnset:
      return absl::StrCat(subject, " is unset");
    case Kind::kNoVariableStartsWith:
      return absl::StrCat("no variable's name starts with ", subject);
    case Kind::kIsTerminal:
      return absl::StrCat("descriptor ", subject, " is a terminal");
    case Kind::kIsNotTerminal:
      return absl::StrCat("descriptor ", subject, " is not a terminal");
    case Kind::kPathAbsent:
      return absl::StrCat(subject, " does not exist");
    case Kind::kFileAsBuilt:
      return absl::StrCat("the app's ./", subject, " is as it was built");
    case Kind::kNotedFilesAsBuilt:
      return "the app's modules are as they were built";
    case Kind::kArgumentAbsent:
      return absl::StrCat("no argument is ", subject);
    case Kind::kGuessesHold:
      return "the reads that are redone lead the code the same way";
    case Kind::kNoAddedOptions:
      return "NODE_OPTIONS sets at most the heap's size, NODE_V8_COVERAGE is unset, and no parent has opened a channel";
    case Kind::kOptionsActAtStart:
      return "no option changes what is compiled, and NODE_V8_COVERAGE is unset";
  }
  return {};
}

std::string encode_guards(std::span<const std::vector<Guard>> lists) {
  std::string encoded;
  for (const auto& guards : lists) {
    for (const Guard& guard : guards)
      encoded += static_cast<char>(guard.kind) + guard.subject + '\0' + guard.value + '\0';
    encoded += kEndOfList;
  }
  return encoded;
}

std::vector<std::vector<Guard>> decode_guards(std::string_view encoded) {
  std::vector<std::vector<Guard>> lists;
  for (std::vector<Guard> guards; !encoded.empty();) {
    const char kind = encoded.front();
    encoded.remove_prefix(1);
    if (kind == kEndOfList) {
      lists.push_back(std::exchange(guards, {}));
    } else {
      guards.push_back({static_cast<Guard::Kind>(kind), take_field(encoded), take_field(encoded)});
    }
  }
  return lists;
}

std::string choose_snapshot(const LaunchArguments& launch, std::string_view after) {
  const auto lists = decode_guards(payload().read(payload().at(own_section(section::kGuards))));
  const bool runs_entry = launch.arguments[0] == entry_path();
  for (size_t number = 0; number < lists.size(); number++) {
    const std::string name = own_section(absl::StrCat(section::kAppSnapshots, number));
    if (!after.empty()) {
      if (name == after) after = {};
      continue;
    }
    // Any other script of the app's needs a heap in which nothing of the entry has happened.
    if (!runs_entry && !std::ranges::contains(lists[number], Guard{Guard::Kind::kOptionsActAtStart})) continue;
    const auto failed = std::ranges::find_if(lists[number], [&](const Guard& guard) { return !guard.holds(launch); });
    if (failed == lists[number].end()) return name;
    trace_startup(absl::StrCat("snapshot ", number, " skipped; it assumes that "), failed->describe());
  }
  return std::string(section::kBaseSnapshot);
}

}  // namespace evpack
