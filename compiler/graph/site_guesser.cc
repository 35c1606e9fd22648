#include "compiler/graph/site_guesser.h"

#include "compiler/analysis/known_names.h"
#include "compiler/analysis/words.h"
#include "compiler/graph/file_types.h"
#include "compiler/resolve/paths.h"

namespace evpack {
namespace {

// As in express.static(folder), and the packages whose names have "static" or "serve" as a word.
bool serves_folders(const Module& module) {
  const auto loads_server = [](const Reference& reference) {
    const std::string& name = reference.target.text;
    return is_load(reference.use) && !is_relative_specifier(name) &&
           (is_word_of("static", name) || is_word_of("serve", name));
  };
  return module.text.contains(".static(") || std::ranges::any_of(module.scan.facts.references, loads_server);
}

bool is_private_folder(std::string_view name) {
  return (is_for_developers(name) && name != "docs") || speaks_of_secrets(name) ||
         is_one_of(name, {"tmp", "temp", "logs", "uploads", "test-results", "screenshots"});
}

bool is_page(std::string_view path) {
  const std::string_view extension = extension_of(path);
  return is_one_of(extension, {".htm", ".css", ".webmanifest"}) ||
         std::ranges::contains(template_extensions(), extension);
}

// The texts in quotes, in url() and in attributes without quotes. Prose and comments name files without linking them.
std::vector<std::string> links_in(std::string_view text) {
  std::vector<std::string> links;
  for (size_t at = 0; (at = text.find_first_of("\"'`(=,}", at)) != std::string_view::npos;) {
    at += text.substr(at).starts_with(", ") ? 2 : 1;
    const std::string_view link =
        text.substr(at, std::min<size_t>(text.find_first_of("\"'`()=,}<>?#\r\n", at) - at, PATH_MAX));
    for (const std::string_view candidate : {link, link.substr(0, link.find(' '))}) {
      if (extension_of(candidate).size() > 1 && !candidate.contains(':')) links.push_back(percent_decode(candidate));
    }
  }
  return links;
}

}  // namespace

void SiteGuesser::guess(const std::vector<Module*>& modules, const std::string& home) {
  const auto server = std::ranges::find_if(modules, [](const Module* it) { return serves_folders(*it); });
  const bool is_served = server != modules.end();
  Module& module = is_served ? **server : *modules.front();
  if (!is_served && !app_listens()) return;
  const Site site = {.module = &module, .certainty = Certainty::kGuessed};
  if (swept_.emplace(home, is_served).second) {
    carrier_.sweep(site, home, Naming::kSwept, [&](std::string_view path, FileKind kind) {
      const std::string_view name = base_name(path);
      if (kind == FileKind::kDirectory) return is_served && (name == ".well-known" || !is_private_folder(name));
      if (path.starts_with(".well-known/") || is_one_of(path, {"favicon.ico", "robots.txt", "sitemap.xml"}))
        return true;
      return !name.starts_with('.') && (is_served ? is_web_path(name) : name.ends_with(".html"));
    });
    graph_.files().layout().keep_way(module.folder(), home);
  }
  for (const FileSet::Item& file : graph_.files().files()) {
    if (is_page(file.first) && is_within(file.first, home) && installed_package_of(file.first).empty()) {
      follow_links(site, home, file);
    }
  }
}

bool SiteGuesser::app_listens() const {
  return std::ranges::any_of(graph_.own_unit().modules, [](const Module* module) {
    return module->text.contains(".listen(") || module->text.contains("createServer(");
  });
}

void SiteGuesser::follow_links(const Site& site, const std::string& home, const FileSet::Item& page) {
  for (std::vector pending = {&page}; !pending.empty();) {
    const auto& [path, file] = *pending.back();
    const bool is_new = searched_.emplace(home, pending.back()).second;
    pending.pop_back();
    if (!is_new) continue;
    for (const std::string& link : links_in(file.contents)) {
      // A script's links start at its page, and a template's at the address that it is shown under.
      for (const std::string_view start : {parent_path(path), std::string_view(home)}) {
        const std::string target = resolve_path(link.starts_with('/') ? home : start, "./" + link);
        const bool is_shown = is_within(target, home) && !target.substr(home.size()).contains("/.") &&
                              (is_content_path(target) || !speaks_of_secrets(base_name(target)));
        if (!is_shown || graph_.disk().kind(target) != FileKind::kFile) continue;
        const FileSet::Item* linked = graph_.embed(site, target, Naming::kSwept);
        // The strings of the server's own modules are no links.
        if (linked != nullptr && !(linked->second.is_module && linked->second.is_named) &&
            (is_page(target) || is_code_path(target))) {
          pending.push_back(linked);
        }
      }
    }
  }
}

}  // namespace evpack
