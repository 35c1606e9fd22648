// The files chosen so far, and the rules for what may join them.
#pragma once

#include <cstdint>
#include <expected>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/diagnostics.h"
#include "compiler/graph/app.h"
#include "compiler/graph/layout.h"
#include "compiler/resolve/file_system.h"

namespace evpack {

// How exactly a file was asked for, from least to most.
enum class Naming : uint8_t {
  kSwept,   // It is in a folder, or matches a pattern.
  kByCode,  // The code names this very file.
  kByGlob,  // It matches a glob of the user's.
  kByUser,  // The user names this very file.
};

class FileSet {
 public:
  struct File {
    std::string contents;
    bool is_executable = false;
    bool is_module = false;
    bool is_named = false;  // By the code or the user, and not only swept up.
    bool is_private_key = false;
    bool is_withdrawn = false;  // It turned out to be of no use.
  };
  using Files = std::map<std::string, File, std::less<>>;
  using Item = Files::value_type;  // With its real path.

  // The error is empty where there is nothing to tell, as for an excluded file.
  template <class T>
  using OrRefusal = std::expected<T, std::optional<Diagnostic>>;

  // `project` is the app's own folder.
  FileSet(FileSystem& disk, std::string project, const std::vector<std::string>& excludes);

  // These also add the links on the way. Throws Failure when the files grow too large.
  OrRefusal<Item*> add_file(const std::string& path, Naming naming);
  // The folder alone. Returns its real path.
  OrRefusal<std::string> add_folder(const std::string& path, Naming naming);
  void add_links(const Symlinks& links);

  // The logs and uploads that were swept up in a folder that the app writes to come from runs on the build machine.
  void withdraw_leavings(const std::string& folder);

  const Files& files() const { return files_; }
  Layout& layout() { return layout_; }

  // Settles the layout, and gives the contents away.
  std::vector<AppFile> take_tree(std::string_view entry);

 private:
  bool is_excluded(std::string_view path) const;
  bool is_secret(std::string_view path) const;
  OrRefusal<std::string> admit(const std::string& path, Naming naming, Symlinks& links);

  FileSystem& disk_;
  std::string project_;
  std::vector<std::string> excludes_;
  Layout layout_;
  Files files_;
  std::set<std::string> folders_;
  std::set<std::string, std::less<>> allowed_secrets_;
  Symlinks links_;
  uint64_t total_size_ = 0;
};

}  // namespace evpack
