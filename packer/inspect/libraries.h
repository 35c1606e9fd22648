// The third-party code in the runtime. cmake/libraries/third_party_notices.py lists it.
#pragma once

#include <span>
#include <string_view>

namespace evpack {

struct Library {
  std::string_view name;
  std::string_view version;
  std::string_view license;  // An SPDX expression.
  std::string_view notices;
};

std::span<const Library> runtime_libraries();

}  // namespace evpack
