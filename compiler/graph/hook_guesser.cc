#include "compiler/graph/hook_guesser.h"

#include <absl/strings/strip.h>

#include "compiler/analysis/blanks.h"
#include "compiler/graph/file_types.h"
#include "compiler/json.h"
#include "compiler/resolve/paths.h"

namespace evpack {

void HookGuesser::guess(const LooseEnds& ends) {
  if (tried_.size() == ends.unresolved.size()) return;
  const bool has_hooks =
      std::ranges::any_of(graph_.scanned_modules(), [](const Module* it) { return it->scan.facts.changes_resolution; });
  for (size_t i = 0; i < ends.unresolved.size(); i++) {
    const LooseEnds::Unresolved& load = ends.unresolved[i];
    // TypeScript that the app only names may go to a loader of its own.
    if ((!has_hooks && !is_typescript_path(load.site.module->path)) || !tried_.insert(i).second) continue;
    const auto carries = [&](const std::string& path) { return carry(load.site, path); };
    if (std::ranges::any_of(paths_for(load), carries) && has_hooks) found_.insert(i);
  }
}

void HookGuesser::finish(const LooseEnds& ends) {
  for (size_t i = 0; i < ends.unresolved.size(); i++) {
    const LooseEnds::Unresolved& load = ends.unresolved[i];
    graph_.report(load.site, found_.contains(i) ? ModuleGraph::Problem::kHooked : ModuleGraph::Problem::kBroken,
                  load.problem);
  }
}

// The folders that package.json, tsconfig.json or the entry gives for an alias.
std::vector<std::string> HookGuesser::folders_for(std::string_view alias) {
  const Unit& app = graph_.own_unit();
  const std::string pattern = absl::StrCat(alias, "/*");
  std::vector<std::string> folders;
  for (const PackageInfo::ToolSetting& setting : app.info.tool_settings) {
    if (setting.key == alias) folders.push_back(setting.text);
  }
  if (!compiler_options_) {
    const std::string path = app.folder + "/tsconfig.json";
    compiler_options_ = parse_json(path, graph_.disk().read(path).value_or("{}")).value_or(Json())["compilerOptions"];
  }
  for (const Json& folder : (*compiler_options_)["paths"][pattern].items) {
    folders.push_back(absl::StrCat("./", (*compiler_options_)["baseUrl"].string(), "/", folder.string()));
  }
  const std::set<NamedText>& texts = graph_.scanned_modules().front()->scan.facts.named_texts;
  for (const std::string& name : {blank_name(alias), blank_name(pattern)}) {
    for (auto it = texts.lower_bound({name}); it != texts.end() && it->name == name; ++it) folders.push_back(it->text);
  }
  return folders;
}

// An alias, as in "@lib/db" or "~/db", stands for a folder that the app gives, one of that name, or the top.
std::vector<std::string> HookGuesser::paths_for(const LooseEnds::Unresolved& load) {
  const std::string_view specifier = load.specifier;
  if (is_relative_specifier(specifier)) return {resolve_path(load.site.module->folder(), specifier)};
  const std::string_view alias = specifier.substr(0, specifier.find('/'));
  const std::string_view rest = specifier.substr(alias.size());
  const size_t sigils = std::min(alias.find_first_not_of("@~#$"), alias.size());
  std::vector<std::string> folders = folders_for(alias);
  folders.emplace_back(alias.substr(sigils));
  if (sigils > 0 && !rest.empty()) folders.emplace_back(".");

  const std::string& project = graph_.own_unit().folder;
  std::vector<std::string> paths;
  for (const std::string& folder : folders) {
    for (const std::string& top : {std::string(parent_path(graph_.entry())), project, project + "/src"}) {
      paths.push_back(resolve_path(top, absl::StrCat("./", absl::StripSuffix(folder, "*"), rest)));
    }
  }
  return paths;
}

bool HookGuesser::carry(const Site& site, const std::string& path) {
  std::vector<std::string> files = {path + ".js", path + "/index.js"};
  if (is_code_path(path)) files.push_back(path);
  for (const std::string_view extension : compiled_extensions()) {
    files.push_back(absl::StrCat(absl::StripSuffix(path, ".js"), extension));
    files.push_back(absl::StrCat(path, "/index", extension));
  }
  for (const std::string_view extension : template_extensions()) files.push_back(absl::StrCat(path, extension));
  const auto file = std::ranges::find(files, FileKind::kFile, [&](const auto& it) { return graph_.disk().kind(it); });
  if (file == files.end()) return false;

  const Site guess = site.no_surer_than(Certainty::kTried);
  graph_.files().layout().keep_way(site.module->folder(), *file);
  carrier_.carry_file(guess, *file, Naming::kSwept, Carrier::Role::kModule);
  if (!std::ranges::contains(compiled_extensions(), extension_of(*file))) return true;
  for (const char* name : {"tsconfig.json", ".babelrc", ".swcrc", "babel.config.js", "babel.config.json"}) {
    const std::string settings = resolve_path(graph_.own_unit().folder, name);
    if (graph_.disk().kind(settings) == FileKind::kFile) carrier_.carry_file(guess, settings, Naming::kSwept);
  }
  return true;
}

}  // namespace evpack
