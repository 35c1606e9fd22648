#include "compiler/resolve/package.h"

#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <unordered_map>

#include "compiler/resolve/paths.h"

namespace evpack {
namespace {

using Kind = PackageTarget::Kind;

// As in JSON.parse, a repeated key keeps its first place and takes its last value.
void merge_repeated_keys(std::vector<PackageTarget>& members) {
  std::unordered_map<std::string, size_t> places;
  std::vector<PackageTarget> merged;
  for (PackageTarget& member : members) {
    const auto [place, is_new] = places.try_emplace(member.key, merged.size());
    (is_new ? merged.emplace_back() : merged[place->second]) = std::move(member);
  }
  members = std::move(merged);
}

// Takes RapidJSON's events, and builds the whole file as a tree of targets.
class TreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
 public:
  PackageTarget& root() { return open_.front().items.front(); }

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): that is how a handler takes an event.
  bool Null() { return add(Kind::kNull, {}); }
  bool Bool(bool value) { return add(Kind::kOther, value ? "true" : "false"); }
  bool RawNumber(const char* text, size_t size, bool /*copy*/) { return add(Kind::kOther, {text, size}); }
  bool String(const char* text, size_t size, bool /*copy*/) { return add(Kind::kString, {text, size}); }
  bool StartArray() { return open(Kind::kArray); }
  bool StartObject() { return open(Kind::kObject); }

  bool Key(const char* text, size_t size, bool /*copy*/) {
    key_.assign(text, size);
    return true;
  }

  bool EndArray(size_t /*count*/) {
    open_[open_.size() - 2].items.push_back(std::move(open_.back()));
    open_.pop_back();
    return true;
  }

  bool EndObject(size_t count) {
    merge_repeated_keys(open_.back().items);
    return EndArray(count);
  }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

 private:
  static constexpr size_t kMaxDepth = 256;

  bool add(Kind kind, std::string text) {
    open_.back().items.push_back({kind, std::exchange(key_, {}), std::move(text)});
    return true;
  }

  bool open(Kind kind) {
    open_.push_back({kind, std::exchange(key_, {})});
    return open_.size() <= kMaxDepth;
  }

  std::vector<PackageTarget> open_{1};
  std::string key_;
};

}  // namespace

std::string Package::json_path() const { return resolve_path(directory, "package.json"); }

std::optional<Package> parse_package(std::string_view directory, std::string_view json) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (json.starts_with(kByteOrderMark)) json.remove_prefix(kByteOrderMark.size());
  rapidjson::MemoryStream stream(json.data(), json.size());
  TreeBuilder tree;
  if (rapidjson::Reader().Parse<rapidjson::kParseNumbersAsStringsFlag>(stream, tree).IsError() ||
      tree.root().kind != Kind::kObject) {
    return std::nullopt;
  }
  Package package{.directory = std::string(directory)};
  for (PackageTarget& field : tree.root().items) {
    if ((field.key == "name" || field.key == "type") && field.kind != Kind::kString) return std::nullopt;
    if (field.kind == Kind::kOther) continue;
    if (field.key == "name") {
      package.name = field.text;
    } else if (field.key == "main") {
      package.main = field.text;
    } else if (field.key == "type" && (field.text == "module" || field.text == "commonjs")) {
      package.type = field.text == "module" ? PackageType::kModule : PackageType::kCommonJs;
    } else if (field.key == "exports") {
      package.exports = std::move(field);
    } else if (field.key == "imports") {
      package.imports = std::move(field);
    }
  }
  return package;
}

}  // namespace evpack
