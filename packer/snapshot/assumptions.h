// The launch that one snapshot is made for.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace evpack {

struct Assumptions {
  using Variables = std::map<std::string, std::string, std::less<>>;

  Variables variables;        // All others are unset.
  bool has_terminal = false;  // On all three standard descriptors.
  bool is_service = false;    // Not started from a terminal's shell, so nothing describes a terminal.

  std::optional<std::string> variable(std::string_view name) const {
    const auto found = variables.find(name);
    return found == variables.end() ? std::nullopt : std::optional(found->second);
  }
};

}  // namespace evpack
