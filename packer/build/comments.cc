#include "packer/build/comments.h"

#include <algorithm>

namespace evpack {
namespace {

// That of the comment which `text` starts with after spaces, up to the end of its last line. Zero if code follows
// there.
size_t size_of_comment(std::string_view text) {
  const size_t start = std::min(text.find_first_not_of(' '), text.size());
  if (text.substr(start).starts_with("//")) return std::min(text.find('\n'), text.size());
  if (!text.substr(start).starts_with("/*")) return 0;
  const size_t close = text.find("*/", start + 2);
  return close != std::string_view::npos && text.substr(close).starts_with("*/\n") ? close + 2 : 0;
}

bool may_end_in_template(std::string_view line) {
  size_t open_substitutions = 0;
  for (size_t i = 0; i < line.size(); i++) {
    if (line.substr(i).starts_with("${")) open_substitutions++;
    if (line[i] == '}' && open_substitutions > 0) open_substitutions--;
  }
  return std::ranges::count(line, '`') % 2 != 0 || open_substitutions > 0 || line.contains("\\`");
}

}  // namespace

std::string without_comment_lines(std::string_view source) {
  std::string result;
  while (!source.empty()) {
    const std::string_view comment = source.substr(0, size_of_comment(source));
    result.append(std::ranges::count(comment, '\n'), '\n');
    source.remove_prefix(comment.size());
    const std::string_view line = source.substr(0, std::min(source.find('\n'), source.size()) + 1);
    if (may_end_in_template(line)) break;
    result += line;
    source.remove_prefix(line.size());
  }
  return result.append(source);
}

}  // namespace evpack
