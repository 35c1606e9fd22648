// Guesses the files behind the app's specifiers that only a hook resolves: aliases, and extensions that Node does not
// try.
#pragma once

#include <set>
#include <string>

#include "compiler/graph/follower.h"
#include "compiler/resolve/json_tree.h"

namespace evpack {

class HookGuesser {
 public:
  HookGuesser(ModuleGraph& graph, Carrier& carrier) : graph_(graph), carrier_(carrier) {}

  // It repeats nothing when it is called again.
  void guess(const LooseEnds& ends);

  // Reports the specifiers that stay unexplained.
  void finish(const LooseEnds& ends);

 private:
  std::vector<std::string> folders_for(std::string_view alias);
  std::vector<std::string> paths_for(const LooseEnds::Unresolved& load);
  bool carry(const Site& site, const std::string& path);

  ModuleGraph& graph_;
  Carrier& carrier_;
  std::set<size_t> tried_;  // Indexes of LooseEnds::unresolved.
  std::set<size_t> found_;
  std::optional<Json> compiler_options_;
};

}  // namespace evpack
