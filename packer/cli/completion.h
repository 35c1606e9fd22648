// Shell completion, made from the same definitions as the help.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace evpack {

struct CommandWords {
  std::string name;
  std::vector<std::string> options;  // The long ones, without their dashes.
};

// For "bash", "zsh" or "fish".
std::string completion_script(std::string_view shell, std::span<const CommandWords> commands);

}  // namespace evpack
