// The globs of --asset and --exclude, and the simpler patterns that the analysis makes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/resolve/file_system.h"

namespace evpack {

// A glob has * ? [abc] {a,b} and **. These join one to a folder, whose own name is taken literally.
std::string absolute_glob(std::string_view folder, std::string_view glob);
std::string absolute_exclusion(std::string_view folder, std::string_view glob);

std::vector<std::string> expand_braces(std::string_view glob);

struct GlobMatch {
  std::string path;
  bool is_named;  // No wildcard stands for its last part.
};

// A wildcard does not match a leading dot, and ** enters no node_modules and follows no link.
std::vector<GlobMatch> expand_glob(FileSystem& disk, std::string_view glob);

// True if the glob, which has no braces, matches the path or a folder above it.
bool glob_covers(std::string_view glob, std::string_view path);

// In a pattern only "*" is special. It matches any text, slashes included.
bool matches_pattern(std::string_view pattern, std::string_view text);

// It has nothing but wildcards.
inline bool is_open_pattern(std::string_view pattern) {
  return pattern.find_first_not_of("*/.") == std::string_view::npos;
}

}  // namespace evpack
