// In the app's own code, an unknown part of a path remembers the name that it came by: a property, an export or a
// parameter. Other modules and data files may then fill it in. In a text, a blank is a marked name before a "*".
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace evpack {

// Spells a name so that no operation on paths can cut it.
std::string blank_name(std::string_view name);
std::string blank_for(std::string_view name);

// The name of a function's parameter, and that of all its arguments as the parts of one path.
std::string parameter_name(std::string_view function, size_t index);
std::string arguments_name(std::string_view function);

// What the export of this module is known as: a data file's name, kProjectFolder, or "default".
std::string_view export_name(std::string_view specifier);

// Names that no property has. Paths are built on them where the code starts from the working directory, from a
// folder that the analysis does not know, such as a parameter, or from one that the code searched upwards for.
inline constexpr std::string_view kWorkingFolder = "(working folder)";
inline constexpr std::string_view kSomeFolder = "(some folder)";
inline constexpr std::string_view kProjectFolder = "(project folder)";

struct Blank {
  std::string_view before;
  std::string_view name;
  std::string_view after;
};

std::optional<Blank> first_blank(std::string_view text);

// With a plain "*" for each blank.
std::string without_blanks(std::string_view text);

}  // namespace evpack
