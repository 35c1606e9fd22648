#include "compiler/analysis/classic.h"

namespace evpack {
namespace {

using Kind = Syntax::Kind;
using NodeId = Syntax::NodeId;

class ClassicFinder {
 public:
  explicit ClassicFinder(const Syntax& syntax) : syntax_(syntax) {}

  ClassicFacts find() {
    if (std::ranges::none_of(syntax_.strings, is_telltale)) return {};
    for (const Syntax::Node& node : syntax_.nodes) {
      if (node.kind == Kind::kCall) visit_call(node);
      if (node.kind == Kind::kMember) visit_member(node);
      if (node.kind == Kind::kProperty && syntax_.text_of(node) == "puts") facts_.assigns_puts = true;
    }
    return std::move(facts_);
  }

 private:
  static bool is_telltale(std::string_view word) {
    return word == "puts" || word == "node" || word == "posix" || word == "Worker";
  }

  bool is(NodeId id, Kind kind, std::string_view text) const {
    return syntax_[id].kind == kind && syntax_.text_of(syntax_[id]) == text;
  }

  // Directly, or through a variable.
  bool holds(NodeId id, auto&& matches) const {
    if (syntax_[id].kind != Kind::kVariable) return matches(id);
    return std::ranges::any_of(syntax_.variables[syntax_[id].data].definitions, matches);
  }

  bool is_require_of(const Syntax::Node& node, std::string_view name) const {
    const auto operands = syntax_.operands_of(node);
    return node.kind == Kind::kCall && operands.size() == 2 && is(operands[1], Kind::kString, name) &&
           holds(operands[0], [&](NodeId callee) { return is(callee, Kind::kGlobal, "require"); });
  }

  // A read whose value goes nowhere is a test such as `typeof puts`: the module also runs without that global.
  bool is_probed(std::string_view global) {
    const auto [known, is_new] = probed_.try_emplace(global, false);
    if (!is_new) return known->second;
    std::vector<bool> is_used(syntax_.nodes.size());
    for (const NodeId id : syntax_.operands) is_used[id] = true;
    for (const Syntax::Variable& variable : syntax_.variables) {
      for (const NodeId id : variable.definitions) is_used[id] = true;
    }
    for (NodeId id = 0; id < is_used.size(); id++) known->second |= !is_used[id] && is(id, Kind::kGlobal, global);
    return known->second;
  }

  void visit_call(const Syntax::Node& call) {
    const auto operands = syntax_.operands_of(call);
    // Inside a try block it is an optional dependency on the package of that name.
    if (!facts_.posix && call.certainty < Certainty::kTried && is_require_of(call, "posix")) {
      facts_.posix = {"require(\"posix\")", call.position};
    }
    if (operands.size() > 1 && is(operands[0], Kind::kGlobal, "Worker") && syntax_[operands[1]].kind == Kind::kString) {
      facts_.worker_scripts.push_back({std::string(syntax_.text_of(syntax_[operands[1]])), call.position});
    }
    const auto is_puts = [&](NodeId id) { return is(id, Kind::kGlobal, "puts"); };
    if (std::ranges::any_of(operands, [&](NodeId id) { return holds(id, is_puts); }) && !is_probed("puts")) {
      if (!facts_.unbound_puts) facts_.unbound_puts = {"puts", call.position};
    }
  }

  void visit_member(const Syntax::Node& member) {
    if (facts_.other) return;
    const std::string_view name = syntax_.text_of(member);
    const NodeId object = syntax_.operands_of(member).front();
    if ((name == "http" || name == "tcp") && is(object, Kind::kGlobal, "node") && !is_probed("node")) {
      facts_.other = {absl::StrCat("node.", name), member.position};
    } else if (name == "puts" && holds(object, [&](NodeId id) { return is_require_of(syntax_[id], "sys"); })) {
      facts_.other = {"sys.puts", member.position};
    }
  }

  const Syntax& syntax_;
  ClassicFacts facts_;
  std::map<std::string_view, bool> probed_;
};

}  // namespace

const ClassicFacts::Mention* ClassicFacts::first_use(bool has_own_puts, bool has_posix_package) const {
  if (other) return &*other;
  if (unbound_puts && !has_own_puts && !assigns_puts) return &*unbound_puts;
  return posix && !has_posix_package ? &*posix : nullptr;
}

ClassicFacts find_classic_facts(const Syntax& syntax) { return ClassicFinder(syntax).find(); }

}  // namespace evpack
