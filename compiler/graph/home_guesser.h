// Guesses what is taken from the app's own folder where the code does not say. That folder may hold secrets, so this
// carries only what the app names, and no settings or databases.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>

#include "compiler/graph/follower.h"
#include "compiler/graph/site_guesser.h"

namespace evpack {

class HomeGuesser {
 public:
  HomeGuesser(ModuleGraph& graph, Carrier& carrier, Follower& follower)
      : graph_(graph), carrier_(carrier), follower_(follower), site_(graph, carrier) {}

  // These repeat nothing when they are called again.
  void guess_files(std::span<const LooseEnds::OpenHome> homes);
  void guess_scripts();

 private:
  void follow_words(Module& module, const std::string& home, bool is_lender);
  void follow_extension(Module& module, const std::string& home, const std::string& extension);
  void follow_lists_of_modules(Module& loader, std::string_view folder);
  void follow_tool_settings();
  void follow_subcommands();
  void carry_subcommand(const std::string& script);
  bool is_read_by_a_package(const std::string& field) const;
  bool starts_in(const std::string& home, std::string_view word);
  void carry_named(Module& module, const std::string& home, std::string_view name, bool may_be_folder);

  ModuleGraph& graph_;
  Carrier& carrier_;
  Follower& follower_;
  SiteGuesser site_;
  size_t learned_modules_ = 0;
  std::set<std::string_view> launch_names_;
  bool changes_folder_ = false;
  std::set<std::tuple<const Module*, std::string, bool>> followed_;
  std::set<std::pair<std::string, std::string>> searched_lists_;
  std::set<std::string> carried_;
  std::map<std::string, std::set<std::string>> first_words_;  // Of the names in each home.
};

}  // namespace evpack
