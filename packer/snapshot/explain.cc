#include "packer/snapshot/explain.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <format>

#include "packer/snapshot/script_calls.h"
#include "runtime/core/hidden_modules.h"
#include "runtime/core/sources.h"
#include "runtime/payload/payload.h"
#include "runtime/resolve/resolver.h"

namespace evpack {
namespace {

constexpr size_t kMostListed = 4;
constexpr size_t kLongestExcerpt = 70;

// What the bindings whose names start so are for.
constexpr std::pair<std::string_view, std::string_view> kAreas[] = {
    {"addons", "a native addon"},
    {"stdlib.", "a part of Node that the rehearsal did not"},
    {"vm.", "node:vm"},
    {"cares", "the network"},
    {"child_", "another program"},
    {"core.descriptorKind", "the standard streams"},
    {"core.writeAll", "the standard streams"},
    {"credentials", "the user"},
    {"crypto_random", "random bytes"},
    {"crypto", "cryptography"},
    {"environment", "a change to process.env"},
    {"fs_", "the disk"},
    {"lookup", "the network"},
    {"messaging", "another thread"},
    {"os.", "facts about the machine"},
    {"output", "the standard streams"},
    {"pipe", "a pipe"},
    {"signals", "a signal"},
    {"sqlite", "a database"},
    {"tcp", "the network"},
    {"timers", "a timer"},
    {"tls", "TLS"},
    {"tty", "the terminal"},
    {"udp", "the network"},
    {"worker", "another thread"},
    {"zlib", "a compression stream"}};

std::string describe_cause(const Need& cause) {
  if (cause.kind != Need::Kind::kEffect && cause.kind != Need::Kind::kLaunchState) return cause.describe();
  for (const auto& [binding, area] : kAreas) {
    if (cause.subject.starts_with(binding)) return std::string(area);
  }
  return cause.kind == Need::Kind::kEffect ? "something that has an effect" : "something that differs between launches";
}

std::string path_of(const std::string& script) {
  return script.starts_with("file:") ? from_js<std::string>(call_stdlib("url", "fileURLToPath", script)) : script;
}

std::string describe_place(const CodePlace& place) {
  const std::string file = path_of(place.file);
  if (!file.starts_with(kVirtualRoot)) return std::format("  stopped at: {}\n", file.empty() ? "the start" : file);
  const v8::HandleScope handles(isolate());
  const v8::Local<v8::String> stored = source_text(file);
  const v8::Local<v8::String> places = hidden::text_with_places(stored);
  const v8::String::ValueView text(isolate(), places);
  size_t line = 0;
  std::string excerpt;
  const auto read = [&](const auto* first) {
    const std::span source(first, text.length());
    const size_t position = std::clamp<ptrdiff_t>(place.position, 0, std::ssize(source));
    line = 1 + std::ranges::count(source.first(position), '\n');
    size_t at = position;
    while (at > 0 && source[at - 1] != '\n' && position - at < kLongestExcerpt / 2) at--;
    for (; at < source.size() && source[at] != '\n' && excerpt.size() < kLongestExcerpt; at++)
      excerpt += source[at] >= ' ' && source[at] <= '~' ? static_cast<char>(source[at]) : ' ';
    if (at < source.size() && source[at] != '\n') excerpt += "...";
  };
  if (text.is_one_byte())
    read(text.data8());
  else
    read(text.data16());
  const bool is_hidden = places != stored;
  return std::format("  stopped at: {}:{}\n", file.substr(kVirtualRoot.size() + 1), line) +
         (is_hidden ? "" : std::format("  code: {}\n", absl::StripAsciiWhitespace(excerpt)));
}

std::string advice_for(const Stop& stop) {
  if (stop.cause.kind == Need::Kind::kVariable) {
    return std::format(
        "if its value is known, build with --expect-env {}=VALUE; or read it after the other modules load",
        stop.cause.subject);
  }
  if (stop.place.file.contains("/node_modules/"))
    return "load this package after the others, or where it is first needed";
  return "do this after the modules that the app needs have loaded";
}

std::string listing(std::span<const std::string> items) {
  const std::string first = absl::StrJoin(items.first(std::min(items.size(), kMostListed)), ", ");
  return items.size() <= kMostListed ? first : std::format("{}, and {} more", first, items.size() - kMostListed);
}

// Those that tell variants apart come first. `evpack inspect` has them all.
std::string summarize_guards(std::span<const Guard> guards) {
  const auto is_telling = [](const Guard& guard) {
    return guard.kind == Guard::Kind::kVariableIs || guard.kind == Guard::Kind::kIsTerminal ||
           guard.kind == Guard::Kind::kIsNotTerminal || guard.subject == "NODE_ENV";
  };
  std::vector<Guard> sorted(std::from_range, guards);
  std::ranges::stable_partition(sorted, is_telling);
  return listing(std::vector(std::from_range, sorted | std::views::transform(&Guard::describe)));
}

}  // namespace

std::string describe_guards(std::span<const Guard> guards) {
  return absl::StrJoin(guards, "; ", [](std::string* out, const Guard& guard) { *out += guard.describe(); });
}

std::string explain_variant(const Stop& stop, std::span<const Guard> guards, int finished_modules, bool was_made) {
  std::string text =
      was_made ? std::format("Evaluated ahead: {} whole modules, and the code before the stop.\n", finished_modules)
               : "Nothing was evaluated ahead.\n";
  if (!guards.empty()) text += std::format("  for launches where: {}\n", summarize_guards(guards));
  if (stop.cause.kind == Need::Kind::kNothing) return text + "  stopped at: the entry's own code\n";
  return text + describe_place(stop.place) +
         std::format("  why: it uses {}\n  fix: {}\n", describe_cause(stop.cause), advice_for(stop));
}

std::string explain_subtrees(int evaluated_modules, std::span<const LeftModule> left) {
  if (evaluated_modules == 0 && left.empty()) return "";
  std::string text = std::format("  evaluated after the stop, out of order: {} modules\n", evaluated_modules);
  std::set<std::string_view> listed;
  for (const auto& [name, cause] : left) {
    const size_t root = name.find(kVirtualRoot);
    if (root == std::string::npos || listed.size() == kMostListed || !listed.insert(name).second) continue;
    text += std::format("    but not {} or what needs it: it uses {}\n", name.substr(root + kVirtualRoot.size() + 1),
                        name.ends_with(".node") ? "native code" : describe_cause(cause));
  }
  return text;
}

std::string explain_failure(std::string_view failure) {
  if (failure.empty()) return "";
  return std::format("  the rehearsal ended early: {}\n",
                     absl::StrReplaceAll(failure, {{"file://", ""}, {absl::StrCat(kVirtualRoot, "/"), ""}}));
}

std::string explain_launch_work(const FunctionSet& functions) {
  constexpr std::string_view kInstalled = "/node_modules/";
  std::map<std::string, size_t> by_owner;
  for (const auto& [script, numbers] : functions) {
    const std::string_view name = script;
    const size_t root = name.find(kVirtualRoot);
    if (root == std::string_view::npos || numbers.empty()) continue;
    const size_t installed = name.rfind(kInstalled);
    const std::string_view owner = installed == std::string_view::npos
                                       ? name.substr(root + kVirtualRoot.size() + 1)
                                       : package_name_of(name.substr(installed + kInstalled.size()));
    by_owner[std::string(owner)] += numbers.size();
  }
  std::vector<std::pair<std::string, size_t>> owners(std::from_range, by_owner);
  std::ranges::stable_sort(owners, std::greater(), &std::pair<std::string, size_t>::second);
  std::vector<std::string> items;
  items.reserve(owners.size());
  for (const auto& [owner, count] : owners) items.push_back(std::format("{} ({})", owner, count));
  return items.empty() ? "" : std::format("  most functions run at launch: {}\n", listing(items));
}

}  // namespace evpack
