// The Follower's work on paths.
#include <absl/strings/str_replace.h>

#include "compiler/analysis/blanks.h"
#include "compiler/analysis/known_names.h"
#include "compiler/graph/follower.h"
#include "compiler/graph/glob.h"
#include "compiler/messages.h"
#include "compiler/resolve/paths.h"

namespace evpack {
namespace {

using Problem = ModuleGraph::Problem;
using Wanted = LooseEnds::OpenFolder::Wanted;

// Programs give libraries globs, and templates such as "{{language}}.json". This leaves only "*" and "{a,b}".
std::string with_wildcards(std::string_view pattern) {
  std::string result;
  for (const char letter : pattern) {
    const size_t open = letter == '}' || letter == ']' ? result.rfind(letter == '}' ? '{' : '[') : std::string::npos;
    if (open == std::string::npos || result.find(',', open) != std::string::npos) {
      result += letter;
    } else {
      result.replace(open, std::string::npos, "*");
    }
  }
  return result;
}

// How surely the code at a path runs, when it is not required or imported.
Certainty certainty_of(Use use) {
  if (use == Use::kRun) return Certainty::kSometimes;
  return use == Use::kRead || use == Use::kProbe ? Certainty::kGuessed : Certainty::kTried;
}

}  // namespace

void Follower::use_path(const Site& site, const Reference& reference, const std::string& folder) {
  if (!reference.with_blanks.empty() && reference.use != Use::kWrite)
    loose_ends_.blank_paths.push_back({site, &reference, folder});
  use_path(site, reference.use, folder, reference.target.text, reference.stored_as);
}

void Follower::use_path(const Site& site, Use use, const std::string& folder, std::string_view pattern,
                        const std::string& stored_as) {
  // Code that adds an extension to its own file's name may have cut the old one off.
  if (const std::string own = absl::StrCat("/", base_name(site.module->path), ".");
      pattern.starts_with(own) && !extension_of(site.module->path).empty()) {
    use_path(site, use, folder, absl::StrCat("/", stem_of(site.module->path), pattern.substr(own.size() - 1)));
  }
  // Code that goes on from its own file as from a folder has cut the file's name off.
  if (const std::string own = absl::StrCat("/", base_name(site.module->path), "/");
      folder == site.module->folder() && pattern.starts_with(own) && !pattern.substr(own.size()).starts_with("..")) {
    pattern.remove_prefix(own.size() - 1);
  }
  const bool is_literal = graph_.disk().kind(absl::StrCat(folder, pattern)) != FileKind::kMissing;
  const size_t wildcard = is_literal ? std::string_view::npos : pattern.find_first_of("*{[");
  const size_t fixed = wildcard == std::string_view::npos ? pattern.size() : pattern.rfind('/', wildcard);
  if (fixed == std::string_view::npos || !(pattern.empty() || pattern.starts_with('/'))) return;
  const std::string path = resolve_path(folder, absl::StrCat(".", pattern.substr(0, fixed)));
  const FileKind kind = graph_.disk().kind(path);

  if (path == graph_.entry()) return;
  if (use == Use::kWrite) {
    if (site.is_own()) loose_ends_.written_folders.emplace(kind == FileKind::kDirectory ? path : parent_path(path));
    return graph_.report(site, Problem::kUnfollowed, messages::write_beside_code(path));
  }
  if (wildcard != std::string_view::npos) {
    if (kind != FileKind::kDirectory) return;
    for (const std::string& rest : expand_braces(with_wildcards(pattern.substr(fixed + 1)))) {
      // An unknown part that is followed by ".." cannot be told from no part at all.
      const std::string below = resolve_path("/", rest).substr(1);
      use_folder(site, use, path, below.empty() ? "*" : below, stored_as);
    }
    if (!is_within(folder, path)) keep_way(site, folder, path);
    return;
  }

  if (is_load(use) || (use == Use::kRun && kind != FileKind::kFile)) {
    const std::string relative = std::filesystem::path(path).lexically_relative(parent_path(folder));
    const Site from = use == Use::kRun ? site.no_surer_than(Certainty::kSometimes) : site;
    if (kind == FileKind::kFile) keep_way(site, folder, path);
    if (kind == FileKind::kFile && use != Use::kRequire) return use_file(site, use, path);
    return load_exactly(from, Use::kRequire, "./" + relative, folder);
  }
  if (kind == FileKind::kFile) {
    keep_way(site, folder, path);
    return use_file(site, use, path);
  }
  if (kind == FileKind::kDirectory) {
    if (!is_within(folder, path)) keep_way(site, folder, path);
    if (use != Use::kProbe && use != Use::kRead) return use_folder(site, use, path, "*", stored_as);
    if (!is_within(folder, path)) std::ignore = graph_.files().add_folder(path, Naming::kByCode);
    return;
  }
  // Code that is given a path may require it, which adds the extension.
  for (const char* extension : {".js", ".cjs", ".mjs", ".node"}) {
    if (use >= Use::kEscape && graph_.disk().kind(path + extension) == FileKind::kFile) {
      use_path(site, use, folder, absl::StrCat(pattern, extension));
    }
  }
  // A bundle may cut "dist/index.js" off its own path, which the analysis does not see.
  if (use == Use::kRead && !site.is_own() && is_within(parent_path(folder), site.module->unit->folder)) {
    use_path(site.no_surer_than(Certainty::kGuessed), use, std::string(parent_path(folder)), pattern);
  }
}

// The path was built on `folder`. One above the module was itself reached from there.
void Follower::keep_way(const Site& site, std::string_view folder, std::string_view path) {
  graph_.files().layout().keep_way(folder, path);
  if (is_within(site.module->path, folder)) graph_.files().layout().keep_way(site.module->folder(), folder);
}

void Follower::use_file(const Site& site, Use use, const std::string& path) {
  if (path == site.module->path) {
    if (use >= Use::kEscape && !site.is_own()) {
      loose_ends_.open_folders.push_back({site, std::string(site.module->folder()), Wanted::kData});
    }
    return;
  }
  const bool runs_it = use == Use::kRun || use == Use::kImport;
  // A guess is no reason to carry a key.
  const Naming naming = site.certainty == Certainty::kGuessed && site.is_own() ? Naming::kSwept : Naming::kByCode;
  carrier_.carry_file(use == Use::kImport ? site : site.no_surer_than(certainty_of(use)), path, naming,
                      runs_it ? Carrier::Role::kModule : Carrier::Role::kOther);
}

bool Follower::is_home(const Site& site, std::string_view folder) {
  return is_within(graph_.entry(), folder) ||
         is_within(nearest_package_folder(graph_.disk(), site.module->path), folder);
}

// Outside the project and its workspace, the app may name a folder nearby, and search no further up than the next.
bool Follower::is_of_machine(const Site& site, const std::string& folder) {
  const std::string project =
      site.module == nullptr ? graph_.own_unit().folder : nearest_package_folder(graph_.disk(), site.module->path);
  if (is_within(folder, project) || is_within(folder, graph_.own_unit().folder)) return false;
  const auto is_workspace = [&](std::string_view it) {
    return std::ranges::any_of(std::array{"package.json", ".git"}, [&](const char* name) {
      return graph_.disk().kind(resolve_path(it, name)) != FileKind::kMissing;
    });
  };
  constexpr int kFarthestNamed = 3;
  int levels = 1;
  std::string_view above = parent_path(project);
  for (; !is_within(folder, above); levels++) above = parent_path(above);
  if (is_workspace(above)) return false;
  return above == "/" || levels > (folder == above ? 1 : kFarthestNamed);
}

void Follower::use_folder(const Site& site, Use use, const std::string& folder, const std::string& pattern,
                          const std::string& stored_as) {
  const std::string real = graph_.disk().real_path(folder);
  const std::string_view package = installed_package_of(real);
  const bool is_open = is_open_pattern(pattern);
  const bool is_outside = package.empty() && site.is_own() && is_of_machine(site, real);
  if (base_name(folder) == "node_modules" || (package.empty() && !site.is_own()) || is_outside) {
    if (is_load(use)) loose_ends_.open_loads.push_back({.site = site, .use = use});
    if (use == Use::kPass && is_home(site, real)) return;
    return graph_.report(site, Problem::kUnfollowed,
                         is_outside ? messages::folder_outside_project(folder) : messages::unknown_files(folder));
  }
  if (package.empty() && is_home(site, real)) {
    if (is_open || pattern.find_first_not_of("*/._- ") == std::string::npos)
      return use_own_folder(site, use, real, stored_as);
    return sweep_matches(site, use, folder, pattern, true);
  }
  if (is_open && !package.empty() && is_within(site.module->path, real)) {
    if (!stored_as.empty()) loose_ends_.stored_folders.push_back({site, stored_as, real});
    return loose_ends_.open_folders.push_back({site, real, is_load(use) ? Wanted::kModules : Wanted::kAll});
  }
  sweep_matches(site, use, folder, is_open ? "*" : pattern, false);
}

void Follower::use_own_folder(const Site& site, Use use, const std::string& folder, const std::string& stored_as) {
  loose_ends_.open_homes.push_back({site, use, folder, stored_as});
  if (use == Use::kEscape && stored_as.empty()) {
    loose_ends_.stored_folders.push_back({site, std::string(kSomeFolder), folder});
  } else if (!stored_as.empty()) {
    loose_ends_.stored_folders.push_back({site, stored_as, folder});
  }
}

// In a shallow sweep, a wildcard stands for no more than one name.
void Follower::sweep_matches(const Site& site, Use use, const std::string& folder, const std::string& pattern,
                             bool is_shallow) {
  if (!swept_.emplace(site.module->unit->modules.front(), std::min(use, Use::kRun), folder, pattern).second) return;
  const std::string flat = absl::StrReplaceAll(pattern, {{"**/", "*"}});
  std::vector<std::string> patterns = {flat};
  if (!is_shallow) patterns.push_back(flat + "/*");
  if (mode_of(use) == ResolveMode::kRequire && (is_load(use) || use == Use::kRun)) {
    for (const char* ending : {".js", ".json", ".node"}) patterns.push_back(flat + ending);
  }
  const bool wants_modules = (use == Use::kRequire || use == Use::kImport) && !extension_of(flat).contains('.');
  const std::string_view start = std::string_view(flat).substr(0, flat.find('*'));
  const auto depth = std::ranges::count(flat, '/');

  const auto takes = [&](std::string_view relative, FileKind kind) {
    if (!relative.starts_with(start) || (is_shallow && base_name(relative).starts_with('.') && start.empty()))
      return false;
    if (kind == FileKind::kDirectory)
      return !is_shallow || pattern.contains("**") || std::ranges::count(relative, '/') < depth;
    if (wants_modules && !is_loadable_path(absl::StrCat(folder, "/", relative))) return false;
    const bool is_match =
        std::ranges::any_of(patterns, [&](const std::string& it) { return matches_pattern(it, relative); });
    if (is_match && is_shallow && !is_code_path(relative) && speaks_of_secrets(relative)) {
      graph_.report(site, Problem::kUnfollowed, messages::secret_left_out(resolve_path(folder, relative)));
      return false;
    }
    if (is_match) keep_way(site, folder, folder);
    return is_match;
  };
  const bool runs_them = use == Use::kRequire || use == Use::kImport || use == Use::kRun;
  carrier_.sweep(site.no_surer_than(runs_them ? Certainty::kTried : Certainty::kGuessed), folder, Naming::kByCode,
                 takes);
}

}  // namespace evpack
