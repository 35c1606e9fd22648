// Most URLs are written as the parser would write them, and telling so takes a fraction of the time of parsing.
// False only means that it was not easy to tell.
#pragma once

#include <string_view>

namespace evpack {

// An http: or https: URL.
bool is_normal_url(std::string_view url);

// What follows the host in such a URL: a path from the root, and perhaps a query and a fragment.
bool is_normal_target(std::string_view target);

}  // namespace evpack
