#include "compiler/graph/file_set.h"

#include <sys/stat.h>

#include <cstring>

#include "compiler/analysis/words.h"
#include "compiler/graph/glob.h"
#include "compiler/graph/package_info.h"
#include "compiler/graph/secrets.h"
#include "compiler/messages.h"
#include "compiler/resolve/paths.h"

namespace evpack {
namespace {

constexpr uint64_t kLargestApp = 2'000'000'000;

std::unexpected<std::optional<Diagnostic>> refuse(std::optional<Diagnostic> reason = std::nullopt) {
  return std::unexpected(std::move(reason));
}

void add_missing_folders(std::vector<AppFile>& tree) {
  auto names = tree | std::views::transform(&AppFile::name) | std::ranges::to<std::unordered_set>();
  for (size_t i = 0; i < tree.size(); i++) {
    const size_t slash = tree[i].name.rfind('/');
    if (slash == std::string::npos) continue;
    std::string folder = tree[i].name.substr(0, slash);
    if (names.insert(folder).second) tree.push_back({.name = std::move(folder), .kind = FileKind::kDirectory});
  }
}

}  // namespace

FileSet::FileSet(FileSystem& disk, std::string project, const std::vector<std::string>& excludes)
    : disk_(disk), project_(std::move(project)) {
  for (const std::string& glob : excludes) excludes_.append_range(expand_braces(glob));
}

// The names of the folders above the project are not the app's.
bool FileSet::is_excluded(std::string_view path) const {
  std::string_view above = project_;
  while (!excludes_.empty() && !is_within(path, above)) above = parent_path(above);
  return std::ranges::any_of(excludes_, [&](const std::string& glob) {
    return glob_covers(glob, glob.starts_with('/') ? path : path.substr(above.size()));
  });
}

bool FileSet::is_secret(std::string_view path) const {
  // What a dependency publishes, such as a template's .env.example, is no secret of the app's.
  const std::string_view package = installed_package_of(path);
  if (!package.empty() && !is_within(project_, package) && base_name(path).starts_with(".env.")) return false;
  for (; !is_within(project_, path) && !allowed_secrets_.contains(path); path = parent_path(path)) {
    if (is_secret_name(base_name(path))) return true;
  }
  return false;
}

FileSet::OrRefusal<std::string> FileSet::admit(const std::string& path, Naming naming, Symlinks& links) {
  std::string real = disk_.real_path(path, &links);
  if (is_excluded(path) || is_excluded(real)) return refuse();
  if (naming == Naming::kByUser || (naming == Naming::kByGlob && is_secret_name(base_name(path)))) {
    allowed_secrets_.insert({path, real});
  }
  if (is_secret(path) || is_secret(real)) return refuse(messages::secret_left_out(path));
  if (naming == Naming::kSwept && is_secret_type(base_name(path)) && installed_package_of(path).empty()) {
    return refuse(messages::secret_left_out(path));
  }
  if (naming == Naming::kSwept && links.contains(path)) {
    const std::string_view package = installed_package_of(path);
    const bool stays_inside =
        is_within(real, package.empty() ? project_ : package) || !installed_package_of(real).empty();
    if (!stays_inside || real == project_) return refuse(messages::link_left_out(path));
  }
  return real;
}

FileSet::OrRefusal<FileSet::Item*> FileSet::add_file(const std::string& path, Naming naming) {
  const auto with_naming = [&](Files::iterator item) {
    item->second.is_named |= naming != Naming::kSwept;
    return &*item;
  };
  if (const auto known = files_.find(path); known != files_.end()) return with_naming(known);
  Symlinks links;
  const auto real = admit(path, naming, links);
  if (!real) return refuse(real.error());
  auto item = files_.find(*real);
  if (item == files_.end()) {
    struct stat status = {};
    if (stat(real->c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return refuse();
    if (total_size_ + status.st_size > kLargestApp) throw Failure(messages::app_too_large(path, kLargestApp));
    std::optional<std::string> contents = disk_.read(*real);
    if (!contents) return refuse(messages::unreadable(path, std::strerror(errno)));
    const bool is_key = is_private_key(base_name(*real), *contents);
    if (is_key && naming != Naming::kByCode && naming != Naming::kByUser) {
      return refuse(messages::private_key_left_out(path));
    }
    total_size_ += contents->size();
    File file = {
        .contents = std::move(*contents), .is_executable = (status.st_mode & S_IXUSR) != 0, .is_private_key = is_key};
    item = files_.emplace(*real, std::move(file)).first;
  }
  add_links(links);
  return with_naming(item);
}

FileSet::OrRefusal<std::string> FileSet::add_folder(const std::string& path, Naming naming) {
  Symlinks links;
  auto real = admit(path, naming, links);
  if (!real) return real;
  add_links(links);
  folders_.insert(*real);
  return real;
}

void FileSet::add_links(const Symlinks& links) {
  for (const auto& [path, target] : links) {
    if (!links_.emplace(path, target).second) continue;
    const std::string real = disk_.real_path(path);
    if (!target.starts_with('/') && disk_.kind(real) != FileKind::kMissing)
      layout_.keep_together(parent_path(path), real);
  }
}

void FileSet::withdraw_leavings(const std::string& folder) {
  const bool is_scratch = folder != project_ && is_within(folder, project_) &&
                          is_one_of(base_name(folder), {"uploads", "logs", "tmp", "temp", "sessions"});
  for (auto item = files_.lower_bound(folder + "/"); item != files_.end() && is_within(item->first, folder); ++item) {
    const bool is_log = item->first.ends_with(".log") || stem_of(item->first).ends_with(".log");
    item->second.is_withdrawn |= (is_scratch || is_log) && !item->second.is_named && !item->second.is_module;
  }
}

std::vector<AppFile> FileSet::take_tree(std::string_view entry) {
  std::erase_if(files_, [](const Item& item) { return item.second.is_withdrawn; });
  for (auto link = links_.begin(); link != links_.end();) {
    link->second = disk_.real_path(link->first);
    const auto inside = files_.lower_bound(link->second + "/");
    const bool leads_somewhere = files_.contains(link->second) || folders_.contains(link->second) ||
                                 (inside != files_.end() && is_within(inside->first, link->second));
    if (leads_somewhere && !files_.contains(link->second)) folders_.insert(link->second);
    link = leads_somewhere ? std::next(link) : links_.erase(link);
  }

  std::vector<std::string_view> paths(folders_.begin(), folders_.end());
  for (const std::string& path : files_ | std::views::keys) paths.emplace_back(path);
  for (const std::string& path : links_ | std::views::keys) paths.emplace_back(path);
  layout_.settle(disk_, entry, paths);

  std::vector<AppFile> tree;
  for (auto& [path, file] : files_) {
    tree.push_back({.name = layout_.name_of(path),
                    .contents = std::move(file.contents),
                    .is_executable = file.is_executable,
                    .is_module = file.is_module,
                    .source_path = path});
  }
  for (const std::string& path : folders_) {
    if (std::string name = layout_.name_of(path); !name.empty())
      tree.push_back({.name = name, .kind = FileKind::kDirectory});
  }
  for (const auto& [path, real] : links_) {
    const std::filesystem::path link = "/" + layout_.name_of(path);
    const std::filesystem::path target = "/" + layout_.name_of(real);
    tree.push_back({.name = link.relative_path(),
                    .kind = FileKind::kSymlink,
                    .contents = target.lexically_relative(link.parent_path())});
  }
  add_missing_folders(tree);
  return tree;
}

}  // namespace evpack
