// How the build's processes pass results to each other: a sequence of strings.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace evpack {

template <class Fields = std::initializer_list<std::string_view>>
std::string join_fields(const Fields& fields) {
  size_t total = 0;
  for (const std::string_view field : fields) total += sizeof(uint64_t) + field.size();
  std::string joined;
  joined.reserve(total);
  for (const std::string_view field : fields) {
    const uint64_t size = field.size();
    joined.append(reinterpret_cast<const char*>(&size), sizeof(size)).append(field);
  }
  return joined;
}

inline std::string_view take_field(std::string_view& joined) {
  uint64_t size = 0;
  std::memcpy(&size, joined.data(), sizeof(size));
  const std::string_view field = joined.substr(sizeof(size), size);
  joined.remove_prefix(sizeof(size) + field.size());
  return field;
}

inline std::vector<std::string> split_fields(std::string_view joined) {
  std::vector<std::string> fields;
  while (joined.size() >= sizeof(uint64_t)) fields.emplace_back(take_field(joined));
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
