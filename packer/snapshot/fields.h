// How the build's processes pass results to each other: a sequence of strings.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace evpack {

inline std::string join_fields(const std::vector<std::string>& fields) {
  std::string joined;
  for (const std::string& field : fields) {
    const uint64_t size = field.size();
    joined.append(reinterpret_cast<const char*>(&size), sizeof(size)).append(field);
  }
  return joined;
}

inline std::vector<std::string> split_fields(std::string_view joined) {
  std::vector<std::string> fields;
  for (uint64_t size = 0; joined.size() >= sizeof(size); joined.remove_prefix(sizeof(size) + size)) {
    std::memcpy(&size, joined.data(), sizeof(size));
    fields.emplace_back(joined.substr(sizeof(size), size));
  }
  return fields;
}

std::string join_pairs(const auto& map) {
  std::vector<std::string> fields;
  for (const auto& [name, value] : map) fields.insert(fields.end(), {name, value});
  return join_fields(fields);
}

template <class Map>
Map split_pairs(std::string_view joined) {
  const std::vector<std::string> fields = split_fields(joined);
  Map map;
  for (size_t i = 0; i < fields.size(); i += 2) map[fields[i]] = fields[i + 1];
  return map;
}

template <class Numbers>
std::string join_numbers(const Numbers& numbers) {
  std::string joined;
  for (const int number : numbers) joined.append(reinterpret_cast<const char*>(&number), sizeof(number));
  return joined;
}

inline std::vector<int> split_numbers(std::string_view joined) {
  std::vector<int> numbers(joined.size() / sizeof(int));
  joined.copy(reinterpret_cast<char*>(numbers.data()), numbers.size() * sizeof(int));
  return numbers;
}

}  // namespace evpack
