#include "compiler/analysis/calls.h"

#include "compiler/analysis/blanks.h"
#include "compiler/analysis/words.h"

namespace evpack {
namespace {

using Kind = Syntax::Kind;
using NodeId = Syntax::NodeId;

class Linker {
 public:
  Linker(Syntax& syntax, bool is_own)
      : syntax_(syntax), is_own_(is_own), linked_reads_(syntax.variables.size()), is_linked_(syntax.functions.size()) {}

  void link() {
    for (NodeId id = 0, end = syntax_.nodes.size(); id < end; id++) {
      if (syntax_[id].kind == Kind::kCall) link_call(syntax_[id]);
    }
    for (size_t i = 0; i < syntax_.variables.size(); i++) {
      const Syntax::Variable& variable = syntax_.variables[i];
      if (variable.reads == linked_reads_[i]) continue;
      for (const NodeId value : variable.definitions) {
        if (syntax_[value].kind == Kind::kFunction) is_linked_[syntax_[value].data] = false;
      }
    }
    for (size_t i = 0; i < syntax_.functions.size(); i++) {
      if (!is_linked_[i]) open_parameters(syntax_.functions[i]);
    }
    if (is_own_) name_imports();
  }

 private:
  void open_parameters(const Syntax::Function& function) {
    const bool has_name = is_own_ && function.name != Syntax::kEmptyString;
    const std::string name = has_name ? syntax_.strings[function.name] : "";
    const auto given_as = [&](std::string parameter) {
      return syntax_.add({.kind = Kind::kParameter, .data = syntax_.add_string(std::move(parameter))});
    };
    for (size_t i = 0; i < function.parameters.size(); i++) {
      define(function.parameters[i], has_name ? given_as(parameter_name(name, i)) : Syntax::kUnknownNode);
    }
    if (!function.rest_parameter) return;
    const bool takes_all = has_name && function.parameters.empty();
    define(*function.rest_parameter, takes_all ? given_as(arguments_name(name)) : Syntax::kUnknownNode);
  }

  // A default import goes by the same name as the result of require().
  void name_imports() {
    for (const auto& [variable, specifier, imported] : syntax_.imported_names) {
      if (syntax_.strings[imported] != "default") continue;
      const Syntax::StringId name = syntax_.add_string(std::string(export_name(syntax_.strings[specifier])));
      syntax_.variables[syntax_[variable].data].definitions = {
          syntax_.add({.kind = Kind::kMember, .data = name}, {{Syntax::kUnknownNode}})};
    }
  }

  // Nodes and operands are copied, because linking adds to both.
  void link_call(Syntax::Node call) {
    const auto all = syntax_.operands_of(call);
    const Syntax::Node callee = syntax_[all.front()];
    const absl::InlinedVector<NodeId, 8> arguments(all.begin() + 1, all.end());
    if (callee.kind != Kind::kMember) return pass(all.front(), arguments);
    if (arguments.empty()) return;

    const NodeId receiver = syntax_.operands_of(callee).front();
    const std::string_view method = syntax_.text_of(callee);
    if (is_one_of(method, {"forEach", "map", "flatMap", "filter", "find", "some", "every"})) {
      pass(arguments.front(), {{syntax_.add({.kind = Kind::kElement}, {&receiver, 1})}});
    } else if (is_own_ && method == "then") {
      pass(arguments.front(), {&receiver, 1});
    } else if (is_own_ && method == "reduce") {
      const NodeId item = syntax_.add({.kind = Kind::kElement}, {&receiver, 1});
      pass(arguments.front(), {{arguments.size() > 1 ? arguments[1] : item, item}});
    } else if (is_one_of(method, {"push", "unshift"}) && syntax_[receiver].kind == Kind::kVariable) {
      define(receiver, syntax_.add({.kind = Kind::kArray, .position = call.position}, arguments));
    }
  }

  void pass(NodeId callee, std::span<const NodeId> arguments) {
    if (syntax_[callee].kind == Kind::kVariable) linked_reads_[syntax_[callee].data]++;
    callee = function_in(callee, true);
    if (callee == Syntax::kUnknownNode) return;
    is_linked_[syntax_[callee].data] = true;
    const Syntax::Function& function = syntax_.functions[syntax_[callee].data];
    const bool ends_in_spread = !arguments.empty() && syntax_[arguments.back()].kind == Kind::kSpread;
    for (size_t i = 0; i < function.parameters.size(); i++) {
      const NodeId missing = ends_in_spread ? arguments.back() : Syntax::kNothingNode;
      define(function.parameters[i], i < arguments.size() ? arguments[i] : missing);
    }
    if (!function.rest_parameter) return;
    const auto rest = arguments.subspan(std::min(function.parameters.size(), arguments.size()));
    define(*function.rest_parameter, syntax_.add({.kind = Kind::kArray, .position = syntax_[callee].position}, rest));
  }

  // The function itself, the one in a variable, or the one that a call makes, as in readerOf(folder).
  NodeId function_in(NodeId id, bool follows_calls) const {
    const Syntax::Node& node = syntax_[id];
    std::span<const NodeId> candidates(&id, 1);
    if (node.kind == Kind::kVariable) candidates = syntax_.variables[node.data].definitions;
    for (const NodeId candidate : candidates | std::views::take(kDefinitionsToSearch)) {
      const Syntax::Node& made = syntax_[candidate];
      if (made.kind == Kind::kFunction) return candidate;
      if (made.kind != Kind::kCall || !follows_calls || !is_own_) continue;
      const NodeId maker = function_in(syntax_.operands_of(made).front(), false);
      if (maker == Syntax::kUnknownNode) continue;
      const auto& results = syntax_.functions[syntax_[maker].data].results;
      if (results.size() == 1) return function_in(results.front(), false);
    }
    return Syntax::kUnknownNode;
  }

  void define(NodeId variable, NodeId value) { syntax_.variables[syntax_[variable].data].definitions.push_back(value); }

  static constexpr size_t kDefinitionsToSearch = 4;

  Syntax& syntax_;
  bool is_own_;
  std::vector<uint32_t> linked_reads_;
  std::vector<bool> is_linked_;
};

}  // namespace

void link_calls(Syntax& syntax, bool is_own) { Linker(syntax, is_own).link(); }

}  // namespace evpack
