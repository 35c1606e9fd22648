// Guesses what libraries take from the app's own folder. That may hold secrets, so this carries only scripts,
// templates and parts of web pages, and only those that the app names.
#pragma once

#include <set>
#include <string>

#include "compiler/graph/follower.h"

namespace evpack {

class HomeGuesser {
 public:
  HomeGuesser(ModuleGraph& graph, Carrier& carrier) : graph_(graph), carrier_(carrier) {}

  // It repeats nothing when it is called again.
  void guess(const LooseEnds& ends);

 private:
  void follow_words(Module& module, const std::string& home);
  void follow_extension(Module& module, const std::string& home, std::string_view extension);
  void follow_lists_of_modules(Module& loader);
  void follow_tool_settings();
  bool is_read_by_a_package(const std::string& field) const;
  void carry_named(Module& module, const std::string& home, const std::string& name);

  ModuleGraph& graph_;
  Carrier& carrier_;
  std::set<std::pair<const Module*, std::string>> followed_;
  std::set<std::string> searched_lists_;
  std::set<std::string> carried_;
};

}  // namespace evpack
