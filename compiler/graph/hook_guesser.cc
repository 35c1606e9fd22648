#include "compiler/graph/hook_guesser.h"

#include <absl/strings/strip.h>

#include "compiler/graph/file_types.h"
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

// An alias, as in "@lib/db" or "~/db", stands for a folder that package.json gives, one of that name, or the top.
std::vector<std::string> HookGuesser::paths_for(const LooseEnds::Unresolved& load) const {
  const std::string_view specifier = load.specifier;
  if (is_relative_specifier(specifier)) return {resolve_path(load.site.module->folder(), specifier)};
  const Unit& app = graph_.own_unit();
  const std::string_view alias = specifier.substr(0, specifier.find('/'));
  const std::string rest = absl::StrCat(".", specifier.substr(alias.size()));
  std::vector<std::string> paths;
  for (const PackageInfo::ToolSetting& setting : app.info.tool_settings) {
    if (setting.key == alias) paths.push_back(resolve_path(resolve_path(app.folder, setting.text), rest));
  }
  const size_t sigils = std::min(alias.find_first_not_of("@~#$"), alias.size());
  for (const std::string& top : {std::string(parent_path(graph_.entry())), app.folder, app.folder + "/src"}) {
    paths.push_back(resolve_path(top, absl::StrCat("./", specifier.substr(sigils))));
    if (sigils > 0 && rest != ".") paths.push_back(resolve_path(top, rest));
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
  const std::string settings = graph_.own_unit().folder + "/tsconfig.json";
  graph_.files().layout().keep_way(site.module->folder(), *file);
  carrier_.carry_file(guess, *file, Naming::kSwept, Carrier::Role::kModule);
  if (is_typescript_path(*file) && graph_.disk().kind(settings) == FileKind::kFile) {
    graph_.embed(guess, settings, Naming::kSwept);
  }
  return true;
}

}  // namespace evpack
