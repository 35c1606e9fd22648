#include "compiler/analysis/missing_apis.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include <algorithm>

namespace evpack {
namespace {

using Kind = Syntax::Kind;
using NodeId = Syntax::NodeId;

constexpr std::string_view kMissing[] = {
#include "compiler/analysis/missing_apis.inc"
};

// Past this many steps an expression is not a plain use of an API, and may be defined by itself.
constexpr int kDeepest = 12;

bool is_missing(std::string_view path) {
  return std::ranges::any_of(kMissing, [&](std::string_view name) {
    return path.starts_with(name) && (path.size() == name.size() || path[name.size()] == '.');
  });
}

// Spells an expression as the list does, such as "inspector.Session.prototype.connect". Empty if it cannot.
class Speller {
 public:
  explicit Speller(const Syntax& syntax) : syntax_(syntax) {
    for (const Syntax::ImportedName& imported : syntax.imported_names) imports_[imported.variable] = &imported;
  }

  std::string spell(NodeId id, int depth = 0) const {
    if (depth == kDeepest) return "";
    const Syntax::Node& node = syntax_[id];
    const auto operands = syntax_.operands_of(node);
    switch (node.kind) {
      case Kind::kGlobal:
        return member("globalThis", syntax_.text_of(node));
      case Kind::kMember:
        return member(spell(operands.front(), depth + 1), syntax_.text_of(node));
      case Kind::kVariable:
        return variable(id, depth);
      case Kind::kImportCall:
        return module(operands.front());
      case Kind::kCall: {
        const std::string callee = spell(operands.front(), depth + 1);
        const bool loads = callee == "globalThis.require" || callee == "process.getBuiltinModule" ||
                           callee == "module.createRequire.prototype";
        return loads && operands.size() == 2 ? module(operands[1]) : member(callee, "prototype");
      }
      default:
        return "";
    }
  }

 private:
  static std::string member(std::string_view object, std::string_view name) {
    if (object.empty() || name.empty() || name == "default") return std::string(object);
    if (object == "globalThis" && (name == "process" || name == "globalThis")) return std::string(name);
    return absl::StrCat(object, ".", name);
  }

  // Without the scheme, these two are packages.
  static std::string module_named(std::string_view specifier) {
    return specifier == "ffi" || specifier == "test" ? "" : std::string(absl::StripPrefix(specifier, "node:"));
  }

  std::string module(NodeId specifier) const {
    return syntax_[specifier].kind == Kind::kString ? module_named(syntax_.text_of(syntax_[specifier])) : "";
  }

  std::string variable(NodeId id, int depth) const {
    if (const auto found = imports_.find(id); found != imports_.end()) {
      return member(module_named(syntax_.strings[found->second->specifier]), syntax_.strings[found->second->name]);
    }
    const auto& definitions = syntax_.variables[syntax_[id].data].definitions;
    return definitions.size() == 1 ? spell(definitions.front(), depth + 1) : "";
  }

  const Syntax& syntax_;
  absl::flat_hash_map<NodeId, const Syntax::ImportedName*> imports_;
};

}  // namespace

std::vector<MissingApiCall> find_missing_api_calls(const Syntax& syntax) {
  const Speller speller(syntax);
  std::vector<MissingApiCall> calls;
  for (const Syntax::Node& node : syntax.nodes) {
    if (node.kind != Kind::kCall || node.certainty >= Certainty::kTried) continue;
    const std::string name = speller.spell(syntax.operands_of(node).front());
    if (is_missing(name)) calls.push_back({std::string(absl::StripPrefix(name, "globalThis.")), node.position});
  }
  return calls;
}

}  // namespace evpack
