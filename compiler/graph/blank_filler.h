// Fills the blanks in the app's paths with the texts that its other modules and its data files have under those names.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "compiler/graph/follower.h"

namespace evpack {

class BlankFiller {
 public:
  BlankFiller(ModuleGraph& graph, Follower& follower) : graph_(graph), follower_(follower) {}

  // These repeat nothing when they are called again.
  void learn_modules();
  void fill();

  // The name, and those that a value goes on to from there, as from a parameter to a property.
  std::set<std::string> aliases_of(const std::string& name) const;

  enum class Outcome : uint8_t {
    kNoClue,  // Nothing goes by the name, or nothing that is there.
    kFound,
    kOpen,  // One of the texts is itself unknown.
  };
  Outcome outcome_at(const Site& site) const;

 private:
  enum class Source : uint8_t { kCode, kData };
  using Texts = std::map<std::string, Source>;

  void learn_files();
  void learn_json(const Json& value, std::vector<std::string_view>& names);
  void learn_lines(std::string_view file_name, std::string_view text);
  void learn_data(std::string_view name, std::string_view text);
  void expand(std::string_view text, Source source, std::vector<std::string_view>& names, Texts& results);
  Outcome follow(const LooseEnds::BlankPath& path, const std::string& text, Source source);

  ModuleGraph& graph_;
  Follower& follower_;
  std::map<std::string, Texts, std::less<>> texts_;
  std::multimap<std::string, std::string> aliases_;
  size_t learned_modules_ = 0;
  std::set<const FileSet::Item*> learned_files_;
  size_t filled_paths_ = 0;
  size_t steps_left_ = 0;
  std::set<std::tuple<Use, std::string, Source>> followed_;
  std::map<std::pair<const Module*, uint32_t>, Outcome> outcomes_;
};

}  // namespace evpack
