// Ties up the loose ends: where the code does not say what it loads or reads, this carries what it plausibly may.
#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_set>

#include "compiler/graph/blank_filler.h"
#include "compiler/graph/follower.h"
#include "compiler/graph/home_guesser.h"
#include "compiler/graph/hook_guesser.h"
#include "compiler/graph/source_maps.h"

namespace evpack {

class Guesser {
 public:
  Guesser(ModuleGraph& graph, Carrier& carrier, Follower& follower)
      : graph_(graph),
        carrier_(carrier),
        follower_(follower),
        blanks_(graph, follower),
        home_(graph, carrier, follower),
        hooks_(graph, carrier),
        source_maps_(graph, carrier) {}

  // Call it whenever no module is waiting. It may add more, and repeats nothing.
  void guess();

  // Warns of the loose ends in the app's own code that nothing explained.
  void finish();

 private:
  using Uses = std::set<Use>;
  static constexpr size_t kFewDependencies = 8;

  void learn_words();
  void carry_native_parts(Unit& unit);

  void load_folders_named_by(Module& module);
  void sweep_open_folder(const LooseEnds::OpenFolder& folder);
  bool is_worth_carrying(const LooseEnds::OpenFolder& folder, const std::string& path) const;
  void follow_stored_folders();
  void follow_name(const LooseEnds::Name& name, const std::string& folder);
  bool is_explained(const LooseEnds::OpenHome& home) const;
  void load_by_name();
  void load_dependencies(const LooseEnds::OpenLoad& load);
  void load_words(Module& module, const Uses& uses);
  void load_app_dependencies(Module& entry, const Uses& uses);
  bool has_own_manifest();
  bool is_reached(std::string_view package, const Module& from);
  void try_load(Module& from, Use use, const std::string& specifier);

  ModuleGraph& graph_;
  Carrier& carrier_;
  Follower& follower_;
  BlankFiller blanks_;
  HomeGuesser home_;
  HookGuesser hooks_;
  SourceMaps source_maps_;
  size_t learned_modules_ = 0;
  bool loads_for_callers_ = false;  // Some package loads paths that are relative to the module that requires it.
  std::unordered_set<std::string_view> mentioned_names_;
  std::set<std::pair<const Unit*, std::string_view>> mentioned_extensions_;
  std::map<const Unit*, Uses> open_units_;
  std::set<const Unit*> units_seen_;
  std::set<std::tuple<const Module*, Use, std::string>> tried_;
  std::optional<bool> has_own_manifest_;
  std::set<LooseEnds::Name> used_names_;
  std::map<std::pair<LooseEnds::Name, std::string>, size_t> followed_uses_;  // For each name and folder.
};

}  // namespace evpack
