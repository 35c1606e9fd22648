// Finds one run of bytes in another.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace evpack {

// The first and the last position that is a multiple of `step`. The needle is not empty.
std::optional<size_t> find_first(std::string_view haystack, std::string_view needle, size_t step);
std::optional<size_t> find_last(std::string_view haystack, std::string_view needle, size_t step);

}  // namespace evpack
