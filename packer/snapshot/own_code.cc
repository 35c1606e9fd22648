#include "packer/snapshot/own_code.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "compiler/project/package_info.h"
#include "runtime/payload/payload.h"

namespace evpack {
namespace {

// A larger file is a bundle, and mostly other people's code.
constexpr size_t kLargestScript = 256 << 10;
constexpr size_t kMostText = 4 << 20;
constexpr size_t kMostRoutes = 16;
constexpr size_t kLongestRoute = 40;

using Pair = std::pair<std::string_view, std::string_view>;

// By a word of the name. Any other setting is likely to have a default, or to refuse what is made up.
constexpr Pair kValues[] = {{"HOST", "localhost"},
                            {"PORT", "3000"},
                            {"KEY", "0123456789abcdef0123456789abcdef"},
                            {"SECRET", "0123456789abcdef0123456789abcdef"},
                            {"TOKEN", "0123456789abcdef0123456789abcdef"},
                            {"PASSWORD", "password"},
                            {"USER", "user"},
                            {"NAME", "name"},
                            {"ID", "1"}};
constexpr std::string_view kAddressWords[] = {"DSN", "ENDPOINT", "ORIGIN", "URI", "URL"};
constexpr Pair kSchemes[] = {{"AMQP", "amqp"},   {"MONGO", "mongodb"},    {"MONGODB", "mongodb"},
                             {"MYSQL", "mysql"}, {"REDIS", "redis"},      {"POSTGRES", "postgres"},
                             {"DB", "postgres"}, {"DATABASE", "postgres"}};

std::optional<std::string> made_up_value(std::string_view name) {
  const std::vector<std::string_view> words = absl::StrSplit(name, '_');
  if (std::ranges::contains(kAddressWords, words.back())) {
    const auto* scheme = std::ranges::find_first_of(kSchemes, words, {}, &Pair::first);
    return absl::StrCat(scheme == std::end(kSchemes) ? "http" : scheme->second, "://user@localhost:3000/1");
  }
  const auto* value = std::ranges::find(kValues, words.back(), &Pair::first);
  return value == std::end(kValues) ? std::nullopt : std::optional(std::string(value->second));
}

void add_settings(std::string_view text, LaunchHints& hints) {
  const auto is_in_name = [](char c) { return absl::ascii_isalnum(c) || c == '_'; };
  for (auto end = text.begin(); end != text.end();) {
    const auto start = std::find_if(end, text.end(), is_in_name);
    end = std::find_if_not(start, text.end(), is_in_name);
    const std::string_view name(start, end);
    if (name.size() < 3 || std::ranges::any_of(name, absl::ascii_islower)) continue;
    if (const std::optional<std::string> value = made_up_value(name)) hints.settings.emplace(name, *value);
  }
}

// Strings such as "/users/:id".
void add_routes(std::string_view text, LaunchHints& hints) {
  const auto is_in_route = [](char c) { return absl::ascii_isalnum(c) || std::string_view("/:_-").contains(c); };
  for (size_t at = text.find('/', 1); at < text.size() && hints.routes.size() < kMostRoutes;
       at = text.find('/', at + 1)) {
    const char quote = text[at - 1];
    const std::string_view rest = text.substr(at, kLongestRoute);
    const auto end = std::ranges::find_if_not(rest, is_in_route);
    if (!std::string_view("'\"`").contains(quote) || end == rest.end() || *end != quote) continue;
    const std::string route(rest.begin(), end);
    if (route.size() > 2 && route[1] != '/' && !std::ranges::contains(hints.routes, route))
      hints.routes.push_back(route);
  }
}

}  // namespace

bool is_own_script(std::string_view path) {
  const size_t root = path.find(kVirtualRoot);
  if (root == std::string_view::npos) return false;
  return installed_package_of(path.substr(root)) == installed_package_of(entry_path());
}

LaunchHints hints_from_own_code() {
  const Archive& files = embedded_files();
  std::vector<const Archive::Entry*> scripts;
  for (const Archive::Entry& entry : files.entries()) {
    const std::string_view name = files.name(entry);
    const bool is_script = entry.kind == Archive::Kind::kFile && (name.ends_with("js") || name.ends_with("ts"));
    if (is_script && entry.size <= kLargestScript && is_own_script(absl::StrCat(kVirtualRoot, "/", name)))
      scripts.push_back(&entry);
  }
  std::ranges::stable_sort(scripts, {}, [&](const auto* entry) { return std::ranges::count(files.name(*entry), '/'); });

  LaunchHints hints;
  for (size_t read = 0; const Archive::Entry* script : scripts) {
    read += script->size;
    if (read > kMostText) break;
    const std::string text = files.read(*script);
    add_settings(text, hints);
    add_routes(text, hints);
  }
  const Archive::Entry* entry = files.find(entry_path().substr(kVirtualRoot.size() + 1));
  if (std::string start(2, ' '); entry != nullptr && entry->size >= start.size()) {
    files.read(*entry, 0, start);
    hints.is_command = start == "#!";
  }
  return hints;
}

}  // namespace evpack
