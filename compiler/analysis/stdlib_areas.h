// The large parts of the stdlib that only some apps use. An app goes without the code caches of those that it does not
// name. Their sources always ship, so a wrong answer costs only the time to compile them.
#pragma once

#include <bitset>
#include <span>
#include <string>
#include <string_view>

namespace evpack {

using StdlibAreas = std::bitset<32>;

// `words` are a module's names and strings.
StdlibAreas areas_named_in(std::span<const std::string> words);

// Whether this module of the stdlib is in one of the areas, or in none at all.
bool is_in_reach(std::string_view id, StdlibAreas areas);

}  // namespace evpack
