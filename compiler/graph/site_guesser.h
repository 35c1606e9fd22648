// Guesses what a server shows of the app's own folder: its pages, and what those link to. The server's code, its
// settings and its data stay out unless a page asks for them.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "compiler/graph/carrier.h"

namespace evpack {

class SiteGuesser {
 public:
  SiteGuesser(ModuleGraph& graph, Carrier& carrier) : graph_(graph), carrier_(carrier) {}

  // The modules use files of `home` that they do not name. Nothing is repeated when this is called again.
  void guess(const std::vector<Module*>& modules, const std::string& home);

 private:
  bool app_listens() const;
  void follow_links(const Site& site, const std::string& home, const FileSet::Item& page);

  ModuleGraph& graph_;
  Carrier& carrier_;
  std::set<std::pair<std::string, bool>> swept_;
  std::set<std::pair<std::string, const FileSet::Item*>> searched_;
};

}  // namespace evpack
