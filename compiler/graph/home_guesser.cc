#include "compiler/graph/home_guesser.h"

#include <absl/strings/str_split.h>

#include "compiler/analysis/words.h"
#include "compiler/resolve/paths.h"

namespace evpack {
namespace {

constexpr std::string_view kTemplateExtensions[] = {".html",       ".ejs", ".eta",    ".pug",     ".hbs",
                                                    ".handlebars", ".njk", ".liquid", ".mustache"};

bool is_script_or_page(std::string_view path) {
  const std::string_view extension = extension_of(path);
  return is_code_path(path) || std::ranges::contains(kTemplateExtensions, extension) ||
         is_one_of(extension, {".css", ".svg", ".png", ".jpg", ".gif", ".webp", ".ico", ".woff", ".woff2"});
}

}  // namespace

void HomeGuesser::guess(const LooseEnds& ends) {
  for (const LooseEnds::StoredFolder& home : ends.lent_homes) {
    const bool is_explained = ends.uses_of_names.contains({home.site.module->unit, home.name});
    if (!is_explained && followed_.emplace(home.site.module, home.path).second) {
      follow_words(*home.site.module, home.path);
    }
  }
  const auto open = std::ranges::find_if(ends.open_loads, [](const auto& load) { return load.site.is_own(); });
  if (open != ends.open_loads.end()) follow_lists_of_modules(*open->site.module);
  follow_tool_settings();
}

// As in views({ root: __dirname }), and then render("pages/home").
void HomeGuesser::follow_words(Module& module, const std::string& home) {
  for (const std::string& word : module.scan.facts.words) {
    if (is_one_of(word, {".sql", ".graphql", ".proto"}) || std::ranges::contains(kTemplateExtensions, word)) {
      follow_extension(module, home, word);
    }
    carry_named(module, home, word);
    if (word.contains('/')) carry_named(module, home, word + ".js");
    for (const std::string_view extension : kTemplateExtensions)
      carry_named(module, home, absl::StrCat(word, extension));
  }
}

// As in readdirSync(__dirname).filter((name) => name.endsWith(".proto")).
void HomeGuesser::follow_extension(Module& module, const std::string& home, std::string_view extension) {
  carrier_.sweep(
      {.module = &module, .certainty = Certainty::kGuessed}, home, Naming::kSwept,
      [&](std::string_view name, FileKind kind) { return kind == FileKind::kFile && name.ends_with(extension); });
}

// The app loads a module by a computed name, which may come from a packed settings file: "plugins": ["./audit.js"].
void HomeGuesser::follow_lists_of_modules(Module& loader) {
  for (const auto& [path, file] : graph_.files().files()) {
    if (!is_one_of(extension_of(path), {".json", ".yaml", ".yml", ".toml"}) || file.is_module) continue;
    if (base_name(path) == "package.json" || !installed_package_of(path).empty()) continue;
    if (!searched_lists_.insert(path).second) continue;
    for (const std::string_view word : absl::StrSplit(file.contents, absl::ByAnyChar(" \t\r\n\"',[]"))) {
      if (!word.starts_with("./")) continue;
      for (const std::string_view start : {loader.folder(), parent_path(path)}) {
        const auto found = graph_.resolver().resolve(word, absl::StrCat(start, "/index.js"), ResolveMode::kRequire);
        if (found && is_code_path(found->path) && is_within(found->path, start))
          carry_named(loader, std::string(start), "." + found->path.substr(start.size()));
      }
    }
  }
}

// As in "oclif": { "commands": "./dist/commands" }.
void HomeGuesser::follow_tool_settings() {
  const Unit& app = graph_.own_unit();
  for (const auto& [field, name] : app.info.tool_settings) {
    const std::string path = resolve_path(app.folder, name);
    if (carried_.contains(path) || graph_.disk().kind(path) == FileKind::kMissing) continue;
    if (is_read_by_a_package(field)) carry_named(*graph_.scanned_modules().front(), app.folder, name);
  }
}

bool HomeGuesser::is_read_by_a_package(const std::string& field) const {
  const std::string member = "." + field;
  return std::ranges::any_of(graph_.scanned_modules(), [&](const Module* module) {
    return !module->unit->is_own && module->text.contains(member) && module->text.contains("package.json");
  });
}

void HomeGuesser::carry_named(Module& module, const std::string& home, const std::string& name) {
  const std::string path = resolve_path(home, name);
  if (name.starts_with('/') || !is_within(path, home) || is_within(graph_.entry(), path)) return;
  if (base_name(path).starts_with('.') || name.contains("node_modules")) return;
  const FileKind kind = graph_.disk().kind(path);
  const auto takes = [](std::string_view file, FileKind its_kind) {
    return its_kind == FileKind::kDirectory || (its_kind == FileKind::kFile && is_script_or_page(file));
  };
  if (!takes(path, kind) || !carried_.insert(path).second) return;
  const Site site = {.module = &module, .certainty = Certainty::kGuessed};
  graph_.files().layout().keep_way(home, path);
  if (kind == FileKind::kDirectory) return carrier_.sweep(site, path, Naming::kSwept, takes);
  carrier_.carry_file(site, path, Naming::kSwept);
}

}  // namespace evpack
