// What a file's name says about it.
#pragma once

#include <span>
#include <string_view>

namespace evpack {

bool is_code_path(std::string_view path);
// Code, JSON, an addon or WebAssembly.
bool is_loadable_path(std::string_view path);
// Code that Node runs only through a compiler's hook.
std::span<const std::string_view> compiled_extensions();

std::span<const std::string_view> template_extensions();
bool is_schema_extension(std::string_view extension);
// A page, a style, an image, a font, a sound or a film.
bool is_web_path(std::string_view path);
// Text, a table or a script of another language, unless its name speaks of secrets.
bool is_document_path(std::string_view path);
// Code, a template, a schema, a web file or a document: what a program shows or runs. Settings, databases, logs,
// archives and unknown types are not.
bool is_content_path(std::string_view path);

bool is_for_developers(std::string_view folder);
// What editors and file managers leave behind.
bool is_litter(std::string_view name);

}  // namespace evpack
