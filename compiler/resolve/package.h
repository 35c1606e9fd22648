// The fields of a package.json that resolution uses.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace evpack {

// A value of "exports" or "imports".
struct PackageTarget {
  enum class Kind : uint8_t { kNull, kString, kArray, kObject, kOther };

  Kind kind = Kind::kNull;
  std::string key;                   // Its name in the object that holds it.
  std::string text;                  // A string's value, or the JSON of a number or boolean.
  std::vector<PackageTarget> items;  // Of an array or an object, in the file's order.
};

enum class PackageType : uint8_t { kNone, kCommonJs, kModule };

struct Package {
  std::string directory;
  std::string name;
  std::string main;
  PackageType type = PackageType::kNone;
  PackageTarget exports;
  PackageTarget imports;

  std::string json_path() const;
  bool has_exports() const { return exports.kind != PackageTarget::Kind::kNull; }
};

// Empty if the text is no JSON object, or nests deeper than any real package.
std::optional<Package> parse_package(std::string_view directory, std::string_view json);

}  // namespace evpack
