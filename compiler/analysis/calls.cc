#include "compiler/analysis/calls.h"

#include "compiler/analysis/words.h"

namespace evpack {
namespace {

using Kind = Syntax::Kind;
using NodeId = Syntax::NodeId;

class Linker {
 public:
  explicit Linker(Syntax& syntax)
      : syntax_(syntax), linked_reads_(syntax.variables.size()), is_linked_(syntax.functions.size()) {}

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
      if (is_linked_[i]) continue;
      for (const NodeId parameter : syntax_.functions[i].parameters) define(parameter, Syntax::kUnknownNode);
      if (const auto rest = syntax_.functions[i].rest_parameter) define(*rest, Syntax::kUnknownNode);
    }
  }

 private:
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
    } else if (method == "call") {
      pass(receiver, std::span(arguments).subspan(1));
    } else if (is_one_of(method, {"push", "unshift"}) && syntax_[receiver].kind == Kind::kVariable) {
      define(receiver, syntax_.add({.kind = Kind::kArray, .position = call.position}, arguments));
    }
  }

  void pass(NodeId callee, std::span<const NodeId> arguments) {
    if (syntax_[callee].kind == Kind::kVariable) {
      linked_reads_[syntax_[callee].data]++;
      const auto& definitions = syntax_.variables[syntax_[callee].data].definitions;
      const auto function = std::ranges::find(definitions | std::views::take(kDefinitionsToSearch), Kind::kFunction,
                                              [&](NodeId id) { return syntax_[id].kind; });
      if (function == definitions.begin() + std::min(definitions.size(), kDefinitionsToSearch)) return;
      callee = *function;
    }
    if (syntax_[callee].kind != Kind::kFunction) return;
    is_linked_[syntax_[callee].data] = true;
    const Syntax::Function& function = syntax_.functions[syntax_[callee].data];
    for (const auto [parameter, argument] : std::views::zip(function.parameters, arguments))
      define(parameter, argument);
    if (!function.rest_parameter) return;
    const auto rest = arguments.subspan(std::min(function.parameters.size(), arguments.size()));
    define(*function.rest_parameter, syntax_.add({.kind = Kind::kArray, .position = syntax_[callee].position}, rest));
  }

  void define(NodeId variable, NodeId value) { syntax_.variables[syntax_[variable].data].definitions.push_back(value); }

  static constexpr size_t kDefinitionsToSearch = 4;

  Syntax& syntax_;
  std::vector<uint32_t> linked_reads_;
  std::vector<bool> is_linked_;
};

}  // namespace

void link_calls(Syntax& syntax) { Linker(syntax).link(); }

}  // namespace evpack
