// Makes the stdlib's own sources smaller.
#pragma once

#include <string>
#include <string_view>

namespace evpack {

// Empties the lines of JavaScript that hold only a comment, so all code keeps its line and its column. It does not
// parse: from the first line that may end inside a template, the rest stays as it is.
std::string without_comment_lines(std::string_view source);

}  // namespace evpack
