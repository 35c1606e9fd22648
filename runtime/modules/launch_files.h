// The files that a running program loads modules from.
#pragma once

#include "compiler/resolve/file_system.h"

namespace evpack {

// Paths under kVirtualRoot go to the embedded tree, and all others to the disk, which the sandbox refuses.
class LaunchFileSystem : public DiskFileSystem {
 public:
  FileKind kind(const std::string& path) override;
  std::optional<std::string> read_link(const std::string& path) override;
  std::optional<std::string> read(const std::string& path) override;
  std::vector<DirectoryEntry> list(const std::string& path) override;
};

}  // namespace evpack
