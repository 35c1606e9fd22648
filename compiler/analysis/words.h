#pragma once

#include <absl/strings/str_split.h>

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace evpack {

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, word);
}

// As "root" is in "app-root-path", and "static" in "@scope/static".
inline bool is_word_of(std::string_view word, std::string_view package) {
  const std::vector<std::string_view> words = absl::StrSplit(package, absl::ByAnyChar("-/"));
  return std::ranges::contains(words, word);
}

}  // namespace evpack
