#include "compiler/graph/guesser.h"

#include "compiler/analysis/blanks.h"
#include "compiler/analysis/words.h"
#include "compiler/messages.h"
#include "compiler/resolve/paths.h"

namespace evpack {
namespace {

using Wanted = LooseEnds::OpenFolder::Wanted;

constexpr uintmax_t kSmallestBundle = 256 << 10;

// A package seldom reads such files, and when it does, its code has the extension in it.
bool is_by_product(std::string_view extension) {
  return is_one_of(extension, {".map",         ".md",  ".markdown", ".ts",  ".mts", ".cts",  ".tsx", ".flow",
                               ".tsbuildinfo", ".c",   ".cc",       ".cpp", ".h",   ".hpp",  ".o",   ".a",
                               ".mk",          ".gyp", ".gypi",     ".exe", ".dll", ".dylib"});
}

}  // namespace

void Guesser::guess() {
  learn_words();
  const LooseEnds& ends = follower_.loose_ends();
  std::set<std::pair<std::string, Wanted>> swept;
  for (const LooseEnds::OpenFolder& folder : ends.open_folders) {
    if (swept.emplace(folder.path, folder.wanted).second) sweep_open_folder(folder);
  }
  blanks_.learn_modules();
  follow_stored_folders();
  blanks_.fill();
  load_by_name();
  hooks_.guess(ends);
  // The guesses in the app's own folder wait for all that is sure, which may make them needless.
  if (graph_.is_scanning()) return;
  const auto needs_guess = [&](const LooseEnds::OpenHome& home) {
    return home.use != Use::kPass && !is_explained(home);
  };
  home_.guess_files(ends.open_homes | std::views::filter(needs_guess) | std::ranges::to<std::vector>());
  home_.guess_scripts();
  source_maps_.carry_if_used();
}

void Guesser::learn_words() {
  while (learned_modules_ < graph_.scanned_modules().size()) {
    const Module& module = *graph_.scanned_modules()[learned_modules_++];
    if (units_seen_.insert(module.unit).second) carry_native_parts(*module.unit);
    for (const std::string_view word : module.scan.facts.words) {
      const std::string_view name = word.substr(word.rfind('/') + 1);
      mentioned_names_.insert(name);
      const std::string_view extension = name.substr(std::min(name.rfind('.'), name.size()));
      if (is_by_product(extension)) mentioned_extensions_.emplace(module.unit, extension);
    }
  }
}

// Loaders find addons by searching from their caller, or by a name that they make from the platform's.
void Guesser::carry_native_parts(Unit& unit) {
  Module& first = *unit.modules.front();
  const Site site = {.module = &first, .certainty = Certainty::kSometimes};
  FileSystem& disk = graph_.disk();
  if (unit.info.has_binary || disk.kind(unit.folder + "/binding.gyp") == FileKind::kFile) {
    std::vector<std::string> addons;
    std::error_code ignored;
    std::filesystem::recursive_directory_iterator walk(unit.folder, ignored);
    for (; walk != std::default_sentinel; walk.increment(ignored)) {
      const std::string name = walk->path().filename();
      if (name == "node_modules" || is_for_developers(name)) walk.disable_recursion_pending();
      if (name.ends_with(".node")) addons.push_back(walk->path());
    }
    std::ranges::sort(addons);
    for (const std::string& addon : addons) carrier_.carry_file(site, addon, Naming::kSwept);
  }
  for (const std::string& name : unit.info.optional_dependencies) {
    const auto folder = graph_.resolver().find_package(name, first.path);
    if (!folder || unit.is_own) continue;
    const PackageInfo package = read_package_info(disk, *folder);
    if (!package.is_for_some_platforms || !package.is_for_this_platform || name.contains("musl")) continue;
    graph_.files().layout().keep_together(first.folder(), *folder);
    carrier_.sweep(site.no_surer_than(Certainty::kTried), *folder, Naming::kByCode,
                   [](std::string_view path, FileKind) { return !is_by_product(extension_of(path)); });
  }
}

void Guesser::sweep_open_folder(const LooseEnds::OpenFolder& folder) {
  const auto takes = [&](std::string_view relative, FileKind kind) {
    const std::string_view name = base_name(relative);
    if (kind == FileKind::kDirectory) return !is_for_developers(name) || mentioned_names_.contains(name);
    const std::string path = resolve_path(folder.path, relative);
    return !graph_.has_module(path) && is_worth_carrying(folder, path);
  };
  carrier_.sweep(folder.site.no_surer_than(Certainty::kGuessed), folder.path, Naming::kByCode, takes);
}

bool Guesser::is_worth_carrying(const LooseEnds::OpenFolder& folder, const std::string& path) const {
  const std::string_view name = base_name(path);
  const std::string_view extension = extension_of(name);
  const Module& module = *folder.site.module;
  const auto is_this_file = [&](const std::string& script) {
    return resolve_path(module.unit->folder, script) == path;
  };
  if (std::ranges::any_of(module.unit->info.programs | std::views::values, is_this_file)) return false;
  if (folder.wanted == Wanted::kModules && !is_loadable_path(path)) return false;
  if (mentioned_names_.contains(name) && name != "index.js") return true;
  if (name.starts_with('.') || (folder.wanted == Wanted::kData && is_code_path(path))) return false;
  if (is_by_product(extension)) return mentioned_extensions_.contains({module.unit, extension});

  const bool is_program = is_code_path(path) || is_one_of(extension, {".wasm", ".zip", ".tgz"});
  if (!is_program || !is_within(module.path, parent_path(path))) return true;
  // Beside a bundle, or as large as one, it is another build or another tool, unless some code names it.
  if (module.text.size() > kSmallestBundle && folder.wanted == Wanted::kAll && is_code_path(path)) return false;
  std::error_code ignored;
  return mentioned_names_.contains(stem_of(name)) || std::filesystem::file_size(path, ignored) <= kSmallestBundle;
}

void Guesser::follow_stored_folders() {
  // Following can store more folders, so this goes by index and copies.
  const LooseEnds& ends = follower_.loose_ends();
  for (size_t i = 0; i < ends.stored_folders.size(); i++) {  // NOLINT(modernize-loop-convert)
    const LooseEnds::StoredFolder folder = ends.stored_folders[i];
    for (const std::string& name : blanks_.aliases_of(folder.name))
      follow_name({folder.site.module->unit, name}, folder.path);
  }
  // A search upwards ends at a package.json, or at the folder that the packages are installed in.
  const Unit& app = graph_.own_unit();
  const LooseEnds::Name project = {&app, std::string(kProjectFolder)};
  if (!ends.uses_of_names.contains(project)) return;
  follow_name(project, app.folder);
  for (const std::string& package : graph_.installed_units() | std::views::keys) {
    const std::string top = package.substr(0, package.find("/node_modules/"));
    if (is_within(app.folder, top) && graph_.disk().kind(top + "/package.json") == FileKind::kFile)
      follow_name(project, top);
  }
}

void Guesser::follow_name(const LooseEnds::Name& name, const std::string& folder) {
  const auto uses = follower_.loose_ends().uses_of_names.find(name);
  if (uses == follower_.loose_ends().uses_of_names.end()) return;
  used_names_.insert(name);
  for (size_t& next = followed_uses_[{name, folder}]; next < uses->second.size(); next++) {
    const auto [site, reference] = uses->second[next];
    // It may as well be some other folder, and the app's settings are no thing to pack by chance.
    const std::string& text = reference->target.text;
    if (name.second == kSomeFolder && !extension_of(text).empty() && !is_content_path(text)) continue;
    // With code such as it.folder = dirname(it.folder), a name would climb out of the project step by step.
    const std::string target = resolve_path(folder, "." + text);
    if (target != folder && is_within(folder, target) && is_within(parent_path(name.first->folder), target)) continue;
    follower_.use_path(site.no_surer_than(Certainty::kTried), *reference, folder);
  }
}

bool Guesser::is_explained(const LooseEnds::OpenHome& home) const {
  const BlankFiller::Outcome outcome = blanks_.outcome_at(home.site);
  if (outcome == BlankFiller::Outcome::kFound) return true;
  return outcome == BlankFiller::Outcome::kNoClue && used_names_.contains({home.site.module->unit, home.stored_as});
}

void Guesser::load_by_name() {
  Uses all_uses;
  for (const LooseEnds::OpenLoad& load : std::vector(follower_.loose_ends().open_loads)) {
    load_dependencies(load);
    if (!load.subpath.empty()) continue;
    const Use use = mode_of(load.use) == ResolveMode::kImport ? Use::kImportResolve : Use::kRequireResolve;
    open_units_[load.site.module->unit].insert(use);
    all_uses.insert(use);
    loads_for_callers_ |= load.site.module->scan.facts.uses_path_of_caller;
  }
  if (all_uses.empty()) return;
  for (Module* module : graph_.scanned_modules()) {
    const auto open = open_units_.find(module->unit);
    load_words(*module, open == open_units_.end() || module->unit->is_own ? all_uses : open->second);
  }
  for (Module* module : graph_.own_unit().modules) load_folders_named_by(*module);
  load_app_dependencies(*graph_.scanned_modules().front(), all_uses);
}

void Guesser::load_dependencies(const LooseEnds::OpenLoad& load) {
  Module& module = *load.site.module;
  if (load.subpath.contains('*') || !tried_.emplace(&module, load.use, "*" + load.subpath).second) return;
  for (const std::string& name : module.unit->info.dependencies) {
    if (!load.subpath.empty() || !is_reached(name, module)) try_load(module, load.use, name + load.subpath);
  }
}

// Any string may be the name that is loaded, if it is a module beside the code or a package that someone declares.
void Guesser::load_words(Module& module, const Uses& uses) {
  const Unit& unit = *module.unit;
  const PackageInfo& app = graph_.own_unit().info;
  const bool is_open = unit.is_own || open_units_.contains(&unit);
  for (const Use use : uses) {
    if (!tried_.emplace(&module, use, is_open ? "" : " ").second) continue;
    for (const std::string& word : module.scan.facts.words) {
      if (is_relative_specifier(word)) {
        const auto file = is_open ? graph_.resolver().resolve(word, module.path, ResolveMode::kRequire) : Resolved();
        if (file && is_code_path(file->path) && !graph_.has_module(file->path)) try_load(module, Use::kRequire, word);
        continue;
      }
      const std::string_view package = package_name_of(word);
      const bool is_declared =
          unit.info.dependencies.contains(package) ||
          (is_open && has_own_manifest() && app.dependencies.contains(package)) ||
          (unit.is_own && (app.dependencies.empty() || app.development_dependencies.contains(package)));
      if (is_declared && (word != package || !is_reached(package, module))) try_load(module, use, word);
    }
  }
}

// As in requireAll("./routes") and commandDir("commands"), which find their caller's folder by themselves.
void Guesser::load_folders_named_by(Module& module) {
  for (const auto& [name, argument] : module.scan.facts.named_texts) {
    if (!name.ends_with(parameter_name("", 0)) || !could_name_file(argument)) continue;
    const std::string_view function = std::string_view(name).substr(0, name.find('@'));
    const bool takes_folder = function.ends_with("Dir") || function.ends_with("Directory") ||
                              (loads_for_callers_ && is_relative_specifier(argument));
    if (!takes_folder || argument.starts_with('/')) continue;
    const char* inside = loads_for_callers_ && is_content_path(argument) ? "" : "/*.{js,cjs,mjs}";
    follower_.use_path({&module}, Use::kPass, std::string(module.folder()), absl::StrCat("/", argument, inside));
  }
}

void Guesser::load_app_dependencies(Module& entry, const Uses& uses) {
  // A view engine has the name of its files' extension.
  std::set<std::string> names;
  for (const std::string& path : graph_.files().files() | std::views::keys) {
    const std::string_view extension = extension_of(path);
    if (extension.size() > 1 && installed_package_of(path).empty() && !is_loadable_path(path))
      names.emplace(extension.substr(1));
  }
  // A dependency that no code mentions is there to be loaded by name.
  if (has_own_manifest()) names.insert_range(graph_.own_unit().info.dependencies);
  for (const std::string& name : names) {
    if (is_reached(name, entry)) continue;
    for (const Use use : uses) try_load(entry, use, name);
  }
}

// If the code reaches few of many dependencies, their package.json serves other programs too.
bool Guesser::has_own_manifest() {
  if (!has_own_manifest_) {
    const auto& declared = graph_.own_unit().info.dependencies;
    const Module& entry = *graph_.scanned_modules().front();
    const size_t reached = std::ranges::count_if(declared, [&](const auto& name) { return is_reached(name, entry); });
    has_own_manifest_ = declared.size() - reached <= std::max(reached, kFewDependencies);
  }
  return *has_own_manifest_;
}

bool Guesser::is_reached(std::string_view package, const Module& from) {
  const auto folder = graph_.resolver().find_package(package, from.path);
  if (!folder) return false;
  const auto unit = graph_.installed_units().find(graph_.disk().real_path(*folder));
  return unit != graph_.installed_units().end() && !unit->second.modules.empty();
}

void Guesser::try_load(Module& from, Use use, const std::string& specifier) {
  if (tried_.emplace(&from, use, specifier).second) follower_.load({&from}, use, specifier, from.path);
}

void Guesser::finish() {
  const LooseEnds& ends = follower_.loose_ends();
  const auto warn = [&](const Site& site, Diagnostic diagnostic) {
    graph_.report(site, ModuleGraph::Problem::kUnfollowed, std::move(diagnostic));
  };
  hooks_.finish(ends);
  for (const std::string& folder : ends.written_folders) graph_.files().withdraw_leavings(folder);
  for (const LooseEnds::OpenHome& home : ends.open_homes) {
    // A path that a function returns is used where the analysis cannot see it.
    const bool is_used = home.use != Use::kPass ||
                         (!home.stored_as.empty() && blanks_.outcome_at(home.site) == BlankFiller::Outcome::kOpen);
    if (is_used && !is_explained(home)) warn(home.site, messages::unknown_files(home.path));
  }
  for (const auto& [name, uses] : ends.uses_of_names) {
    for (const auto& [site, reference] : uses) {
      if (is_load(reference->use) && !used_names_.contains(name)) warn(site, messages::unknown_module());
    }
  }
}

}  // namespace evpack
