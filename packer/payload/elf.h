// Places a payload in a runtime's ELF image, as the last loadable segment, and finds it again.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace evpack {

// An executable, as pieces to write in order. They point into the inputs and into `headers`.
struct ExecutableImage {
  std::vector<char> headers;
  std::vector<std::string_view> pieces;
};

// `runtime` may already carry a payload, which is left out. Both throw DamagedArchive for a file that is not ours.
ExecutableImage attach_payload(std::string_view runtime, std::string_view payload, bool keep_symbols = false);
std::string_view find_payload(std::string_view executable);

// What an executable starts with, whatever its payload is. Only its headers differ.
std::string_view before_payload(std::string_view runtime);

}  // namespace evpack
