// Finds the paths in the arguments of a call, also where a folder and a name are given apart.
#pragma once

#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "compiler/analysis/evaluator.h"
#include "compiler/analysis/reference_log.h"

namespace evpack {

// The words of a shell's command that may name files.
std::vector<std::string_view> files_in_command(std::string_view command);

class ArgumentFinder {
 public:
  ArgumentFinder(const Syntax& syntax, Evaluator& evaluator, ModuleFacts& facts, ReferenceLog& log, bool is_own)
      : syntax_(syntax), evaluator_(evaluator), facts_(facts), log_(log), is_own_(is_own) {}

  // `use` is what the function does with its first argument.
  void find(Use use, std::string_view function, const Syntax::Node& call);

  // An option is explained if it gives a folder, and its call says what it takes from there.
  void explain_options(Syntax::NodeId object);
  bool is_explained(const Syntax::Node& option) const { return explained_options_.contains(&option); }

 private:
  using NodeId = Syntax::NodeId;

  void note_launch_path(Use use, const Value& path);
  void note_loose_path(Use use, const Syntax::Node& call, Value path);
  void join_to_arguments(const Value& place, const Syntax::Node& call, std::span<const NodeId> arguments);
  void join_to_options(const Value& options, const Syntax::Node& call, NodeId name);
  void join_settings(const Syntax::Node& call, bool is_command);
  bool join_setting(const Syntax::Node& call, NodeId option, NodeId text);
  bool join_command(const Syntax::Node& call, NodeId option, NodeId text);
  void join(const Syntax::Node& call, NodeId option, std::string_view name);

  const Syntax& syntax_;
  Evaluator& evaluator_;
  ModuleFacts& facts_;
  ReferenceLog& log_;
  bool is_own_;
  std::set<const Syntax::Node*> explained_options_;
};

}  // namespace evpack
