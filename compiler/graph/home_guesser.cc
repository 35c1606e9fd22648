#include "compiler/graph/home_guesser.h"

#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "compiler/analysis/blanks.h"
#include "compiler/analysis/known_names.h"
#include "compiler/analysis/words.h"
#include "compiler/resolve/paths.h"

namespace evpack {
namespace {

// As in { directory: "files" }. Any other word may be a folder's name by chance, as "data" is in on("data").
bool is_given_as_folder(const Module& module, std::string_view word) {
  return std::ranges::any_of(std::array{"path", "dir", "directory", "folder", "static@0"}, [&](const char* name) {
    return module.scan.facts.named_texts.contains({name, std::string(word)});
  });
}

}  // namespace

void HomeGuesser::guess_files(std::span<const LooseEnds::OpenHome> homes) {
  if (homes.empty()) return;
  const Unit& app = graph_.own_unit();
  for (; learned_modules_ < app.modules.size(); learned_modules_++) {
    const ModuleFacts& facts = app.modules[learned_modules_]->scan.facts;
    launch_names_.insert_range(facts.launch_names);
    changes_folder_ |= facts.changes_folder;
  }
  std::map<std::string, std::vector<Module*>> lenders;
  for (const auto& [site, use, home, stored_as] : homes) {
    lenders[home].push_back(site.module);
    if (is_load(use) && is_within(home, app.folder)) {
      for (const char* code : {"/*.js", "/*.cjs", "/*.mjs", "/*/index.js"})
        follower_.use_path({site.module}, use, home, code);
    }
    follow_words(*site.module, home, true);
    // The library may search upwards from there.
    if (use == Use::kEscape) follow_words(*site.module, app.folder, false);
  }
  for (const auto& [home, its_lenders] : lenders) {
    for (Module* module : app.modules) follow_words(*module, home, false);
    site_.guess(its_lenders, home);
    follow_lists_of_modules(*its_lenders.front(), home);
  }
}

void HomeGuesser::guess_scripts() {
  const auto& loads = follower_.loose_ends().open_loads;
  const auto open = std::ranges::find_if(loads, [](const auto& load) { return load.site.is_own(); });
  if (open != loads.end()) follow_lists_of_modules(*open->site.module, open->site.module->folder());
  // A package may look beside the entry, as for "routes".
  const std::string top(parent_path(graph_.entry()));
  for (const auto& [module, path] : follower_.loose_ends().paths_from_entry) carry_named(*module, top, path, true);
  follow_tool_settings();
  follow_subcommands();
}

// As in views({ root: __dirname }), and then render("pages/home"). Only beside that call may a word mean a folder.
void HomeGuesser::follow_words(Module& module, const std::string& home, bool is_lender) {
  if (module.path.ends_with(".json") || !followed_.emplace(&module, home, is_lender).second) return;
  for (const std::string& word : module.scan.facts.words) {
    if (is_lender) follow_extension(module, home, is_schema_extension("." + word) ? "." + word : word);
    if (!starts_in(home, word) || (!changes_folder_ && launch_names_.contains(base_name(word)))) continue;
    // It may be the path of a URL.
    carry_named(module, home, absl::StripPrefix(word, "/"), is_lender && !word.starts_with('/'));
    if (word.starts_with('/')) continue;
    if (is_lender && word.contains('/')) carry_named(module, home, word + ".js", false);
    for (const std::string_view extension : template_extensions()) {
      for (const char* folder : {"", "views/"}) carry_named(module, home, absl::StrCat(folder, word, extension), false);
    }
  }
}

// A quick test that spares most words a search of the disk.
bool HomeGuesser::starts_in(const std::string& home, std::string_view word) {
  const auto first_word = [](std::string_view path) {
    path.remove_prefix(std::min(path.find_first_not_of("./"), path.size()));
    return std::string(path.substr(0, path.find_first_of("./")));
  };
  const auto [words, is_new] = first_words_.try_emplace(home);
  if (is_new) {
    for (const std::string& folder : {home, home + "/views"}) {
      for (const DirectoryEntry& entry : graph_.disk().list(folder)) words->second.insert(first_word(entry.name));
    }
  }
  return words->second.contains(first_word(word));
}

// As in readdirSync(__dirname).filter((name) => name.endsWith(".md")). Schemas, and files such as "users.route.js", are
// looked for at any depth.
void HomeGuesser::follow_extension(Module& module, const std::string& home, const std::string& extension) {
  const std::string sample = "file" + extension;
  if (!extension.starts_with('.') || extension.contains('/') || !is_content_path(sample)) return;
  const bool names_a_role = extension.rfind('.') > 0;
  if (is_code_path(sample) && (!names_a_role || is_one_of(stem_of(extension), {".test", ".spec", ".config", ".min"})))
    return;
  // A table of media types has such words too.
  if (!module.text.contains("readdir") && !is_schema_extension(extension) &&
      !std::ranges::contains(template_extensions(), extension))
    return;
  if (!carried_.insert(absl::StrCat(home, "/*", extension)).second) return;
  carrier_.sweep({&module}, home, Naming::kSwept, [&](std::string_view path, FileKind kind) {
    if (kind == FileKind::kDirectory)
      return (names_a_role || is_schema_extension(extension)) && !is_for_developers(base_name(path));
    return path.ends_with(extension) && is_content_path(path);
  });
}

// A module that is loaded by a computed name may come from a packed settings file: "plugins": ["./audit.js"].
void HomeGuesser::follow_lists_of_modules(Module& loader, std::string_view folder) {
  for (const auto& [path, file] : graph_.files().files()) {
    if (!is_one_of(extension_of(path), {".json", ".yaml", ".yml", ".toml"}) || file.is_module) continue;
    if (base_name(path) == "package.json" || !installed_package_of(path).empty()) continue;
    if (!searched_lists_.emplace(path, folder).second) continue;
    for (const std::string_view word : absl::StrSplit(file.contents, absl::ByAnyChar(" \t\r\n\"',[]"))) {
      if (!word.contains('/') || word.starts_with('/') || !could_name_file(word)) continue;
      for (const std::string_view start : {folder, parent_path(path)}) {
        const auto found = graph_.resolver().resolve(absl::StrCat("./", word), absl::StrCat(start, "/index.js"),
                                                     ResolveMode::kRequire);
        if (found && is_code_path(found->path) && is_within(found->path, start))
          carry_named(loader, std::string(start), "." + found->path.substr(start.size()), false);
      }
    }
  }
}

// As in "oclif": { "commands": "./dist/commands" }.
void HomeGuesser::follow_tool_settings() {
  const Unit& app = graph_.own_unit();
  for (const auto& [field, key, name] : app.info.tool_settings) {
    const std::string path = resolve_path(app.folder, name);
    if (carried_.contains(path) || graph_.disk().kind(path) == FileKind::kMissing) continue;
    if (is_read_by_a_package(field)) carry_named(*graph_.scanned_modules().front(), app.folder, name, true);
  }
}

// As in command("install", "Installs it"), which runs the script "tool-install.js" beside the entry "tool.js".
void HomeGuesser::follow_subcommands() {
  std::set<std::string> folders = {"."};
  std::set<std::string> programs = {std::string(stem_of(graph_.entry()))};
  std::set<std::string> commands;
  std::set<std::string> scripts;
  for (const Module* module : graph_.own_unit().modules) {
    for (const auto& [name, text] : module->scan.facts.named_texts) {
      if (name == parameter_name("command", 0)) commands.insert(text.substr(0, text.find(' ')));
      if (name == parameter_name("name", 0)) programs.insert(text);
      if (name.starts_with("executable")) (name.contains("Dir") ? folders : scripts).insert(text);
    }
  }
  for (const std::string& program : programs) {
    for (const std::string& command : commands) scripts.insert(absl::StrCat(program, "-", command));
  }
  for (const std::string& folder : folders) {
    for (const std::string& script : scripts)
      carry_subcommand(resolve_path(resolve_path(parent_path(graph_.entry()), folder), script));
  }
}

void HomeGuesser::carry_subcommand(const std::string& script) {
  for (const char* extension : {"", ".js", ".mjs", ".cjs", ".ts"}) {
    const std::string path = script + extension;
    if (!is_within(path, graph_.own_unit().folder) || graph_.disk().kind(path) != FileKind::kFile ||
        !carried_.insert(path).second)
      continue;
    graph_.files().layout().keep_way(parent_path(graph_.entry()), path);
    carrier_.carry_file({graph_.scanned_modules().front(), 0, Certainty::kTried}, path, Naming::kSwept);
  }
}

bool HomeGuesser::is_read_by_a_package(const std::string& field) const {
  const std::string member = "." + field;
  return std::ranges::any_of(graph_.scanned_modules(), [&](const Module* module) {
    return !module->unit->is_own && module->text.contains(member) && module->text.contains("package.json");
  });
}

void HomeGuesser::carry_named(Module& module, const std::string& home, std::string_view name, bool may_be_folder) {
  const std::string path = resolve_path(home, name);
  if (name.starts_with('/') || !is_within(path, home) || is_within(graph_.entry(), path)) return;
  if (base_name(path).starts_with('.') || name.contains("node_modules")) return;
  const FileKind kind = graph_.disk().kind(path);
  const bool takes_documents = kind == FileKind::kFile || is_given_as_folder(module, name);
  const auto takes = [&](std::string_view file, FileKind its_kind) {
    if (its_kind == FileKind::kDirectory) return may_be_folder && !speaks_of_secrets(base_name(file));
    return its_kind == FileKind::kFile && is_content_path(file) && (takes_documents || !is_document_path(file));
  };
  if (!takes(path, kind) || !carried_.insert(path).second) return;
  const Site site = {.module = &module, .certainty = Certainty::kGuessed};
  graph_.files().layout().keep_way(home, path);
  if (kind == FileKind::kDirectory) return carrier_.sweep(site, path, Naming::kSwept, takes);
  carrier_.carry_file(site, path, Naming::kSwept);
}

}  // namespace evpack
