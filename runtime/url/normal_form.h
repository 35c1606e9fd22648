// Most URLs are written as the parser would write them, and telling so takes a fraction of the time of parsing.
// False only means that it was not easy to tell.
#pragma once

#include <string_view>

namespace evpack {

// Removes an http: or https: scheme, credentials, domain and port from the text.
bool take_normal_origin(std::string_view& text);

// What follows such an origin: a path from the root, and perhaps a query and a fragment.
bool is_normal_target(std::string_view target);

}  // namespace evpack
