// Folds one module's expressions into values, whatever the order in which they run.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "compiler/analysis/path_algebra.h"
#include "compiler/analysis/value.h"
#include "compiler/parse/syntax.h"

namespace evpack {

// Library functions are known by their names alone, because bundlers and compilers wrap every import differently.
class Evaluator {
 public:
  using NodeId = Syntax::NodeId;

  Evaluator(const Syntax& syntax, std::string_view file_name);

  Values evaluate(NodeId id);

  // What a call of the function `name` gives, if it only builds a path from its arguments.
  std::optional<Values> build_path(std::string_view name, const Syntax::Node& call);

  PathAlgebra& paths() { return paths_; }

  // Anchored paths that went where too many values meet, and were followed no further.
  const std::vector<Value>& dropped_paths() const { return dropped_paths_; }

 private:
  Values compute(NodeId id);
  Values evaluate_all(std::span<const NodeId> ids, NodeId remembered_as);
  Values global(std::string_view name) const;
  Values member(const Syntax::Node& node);
  Values member_of(const Value& object, const Syntax::Node& node);
  Values joined_elements(NodeId list);
  Values elements_of(const Values& containers);
  Values call(const Syntax::Node& node);
  Values call_named(std::string_view name, const Syntax::Node& node);
  std::optional<Values> call_method(std::string_view name, NodeId receiver, std::span<const NodeId> arguments);
  std::string_view name_of(NodeId id) const;

  const Syntax& syntax_;
  PathAlgebra paths_;
  Value own_file_;
  std::vector<bool> is_assigned_property_;  // By StringId.
  std::vector<Values*> known_;              // By NodeId. For a function its results, and for a container its items.
  std::deque<Values> storage_;
  std::vector<Value> dropped_paths_;
  int depth_ = 0;
};

}  // namespace evpack
