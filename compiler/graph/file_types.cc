#include "compiler/graph/file_types.h"

#include <absl/strings/ascii.h>

#include "compiler/analysis/known_names.h"
#include "compiler/analysis/words.h"
#include "compiler/resolve/paths.h"
#include "compiler/resolve/resolver.h"

namespace evpack {

// Node strips no types under node_modules.
bool is_code_path(std::string_view path) {
  if (!is_typescript_path(path)) return is_one_of(extension_of(path), {".js", ".cjs", ".mjs"});
  return !path.contains("/node_modules/") && !base_name(path).contains(".d.");
}

bool is_loadable_path(std::string_view path) {
  return is_code_path(path) || is_one_of(extension_of(path), {".json", ".node", ".wasm"});
}

std::span<const std::string_view> compiled_extensions() {
  static constexpr std::string_view kExtensions[] = {".ts", ".mts", ".cts", ".tsx", ".jsx", ".coffee"};
  return kExtensions;
}

std::span<const std::string_view> template_extensions() {
  static constexpr std::string_view kExtensions[] = {".html", ".ejs",        ".eta",  ".pug",    ".jade",
                                                     ".hbs",  ".handlebars", ".njk",  ".liquid", ".mustache",
                                                     ".twig", ".edge",       ".mjml", ".tpl"};
  return kExtensions;
}

bool is_schema_extension(std::string_view extension) { return is_one_of(extension, {".graphql", ".gql", ".proto"}); }

bool is_web_path(std::string_view path) {
  return is_one_of(
      absl::AsciiStrToLower(extension_of(path)),
      {".html", ".htm", ".css", ".webmanifest", ".svg",   ".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif",
       ".ico",  ".ttf", ".otf", ".woff",        ".woff2", ".eot", ".mp3", ".ogg",  ".wav", ".mp4",  ".webm"});
}

bool is_document_path(std::string_view path) {
  return is_one_of(extension_of(path), {".txt", ".md", ".pdf", ".csv", ".tsv", ".sql", ".sh", ".py"}) &&
         !speaks_of_secrets(base_name(path));
}

bool is_content_path(std::string_view path) {
  const std::string_view extension = extension_of(path);
  return is_code_path(path) || extension == ".wasm" || is_web_path(path) || is_document_path(path) ||
         is_schema_extension(extension) || std::ranges::contains(template_extensions(), extension);
}

bool is_for_developers(std::string_view folder) {
  return folder.starts_with('.') ||
         is_one_of(folder, {"test", "tests", "__tests__", "spec", "example", "examples", "doc", "docs", "bench",
                            "benchmark", "benchmarks", "coverage", "obj.target"});
}

bool is_litter(std::string_view name) {
  const bool is_swap_file = name.starts_with('.') && is_one_of(extension_of(name), {".swp", ".swo"});
  return is_swap_file || name.ends_with('~') || name.starts_with(".#") || is_one_of(name, {".DS_Store", "Thumbs.db"});
}

}  // namespace evpack
