// What the name of a function or an option says about the path that it is given.
#pragma once

#include <optional>
#include <string_view>

#include "compiler/analysis/references.h"

namespace evpack {

// Empty if the function only looks at the text.
std::optional<Use> use_by(std::string_view function);
// `use` is what the function does with its first argument.
Use use_of_argument(Use use, std::string_view function, size_t index);
Use use_by_option(std::string_view option, std::string_view path);

// As exec() and spawn() do.
bool runs_command(std::string_view function);

// Bundlers give their stand-ins for require such names.
bool is_require_alias(std::string_view name);

// An option that says where a library's other paths start.
bool is_base_option(std::string_view name);

bool is_exclusion(std::string_view option);

// A name such as credentials.json or db-dump.sql, which no guess should reach for.
bool speaks_of_secrets(std::string_view name);

}  // namespace evpack
