// Recognises the files that must not reach an executable by accident.
#pragma once

#include <string_view>

namespace evpack {

// A file or folder such as .env, .npmrc or .git.
bool is_secret_name(std::string_view name);

// A file such as production.env, which goes in only if it is named.
bool is_secret_type(std::string_view name);

bool is_private_key(std::string_view name, std::string_view contents);

}  // namespace evpack
