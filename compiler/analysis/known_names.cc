#include "compiler/analysis/known_names.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/strip.h>

#include "compiler/analysis/words.h"

namespace evpack {

std::optional<Use> use_by(std::string_view function) {
  if (function.ends_with("Sync")) function.remove_suffix(4);
  if (is_one_of(function, {"log", "info", "warn", "error", "debug", "trace", "write", "relative", "basename", "extname",
                           "isAbsolute", "startsWith", "endsWith", "includes", "indexOf", "test", "Error", "TypeError",
                           "deprecate"})) {
    return std::nullopt;
  }
  if (function == "replace") return Use::kPass;
  if (is_one_of(function, {"readFile", "createReadStream", "sendFile"})) return Use::kRead;
  if (is_one_of(function, {"exists", "stat", "lstat", "access"})) return Use::kProbe;
  if (is_one_of(function, {"writeFile", "appendFile", "createWriteStream", "mkdir", "mkdtemp", "unlink", "rm", "rmdir",
                           "truncate", "mv"})) {
    return Use::kWrite;
  }
  return is_one_of(function, {"Worker", "fork"}) ? Use::kRun : Use::kEscape;
}

Use use_of_argument(Use use, std::string_view function, size_t index) {
  if (index == 0 || use == Use::kPass) return use;
  const bool is_destination =
      index == 1 && is_one_of(absl::StripSuffix(function, "Sync"), {"copyFile", "cp", "rename"});
  return is_destination ? Use::kWrite : Use::kEscape;
}

// What is in such a place on the build machine is that machine's data.
Use use_by_option(std::string_view option, std::string_view path) {
  const bool is_output =
      is_one_of(option, {"dest", "destination", "uploadDir", "outDir", "outdir", "outfile", "logDir"}) ||
      (is_one_of(option, {"filename", "logFile"}) && path.ends_with(".log")) ||
      (option == "dirname" && path.ends_with("/logs"));
  return is_output ? Use::kWrite : Use::kEscape;
}

bool runs_command(std::string_view function) {
  return is_one_of(absl::StripSuffix(function, "Sync"), {"exec", "execFile", "execAsync", "execa", "spawn"});
}

bool is_require_alias(std::string_view name) { return absl::EndsWithIgnoreCase(name, "require"); }

bool is_base_option(std::string_view name) {
  return is_one_of(name, {"root", "rootDir", "cwd", "base", "basedir", "baseDir", "dir", "relativeTo"});
}

bool is_exclusion(std::string_view option) { return option.starts_with("ignore") || option.starts_with("exclude"); }

bool speaks_of_secrets(std::string_view name) {
  const std::string lower = absl::AsciiStrToLower(name);
  return std::ranges::any_of(std::array{"secret", "credential", "creds", "password", "passwd", "apikey", "api-key",
                                        "api_key", "private", "service-account", "serviceaccount", "backup", "dump"},
                             [&](const char* word) { return lower.contains(word); });
}

}  // namespace evpack
