#include "compiler/analysis/references.h"

#include <absl/strings/strip.h>

#include "compiler/analysis/arguments.h"
#include "compiler/analysis/blanks.h"
#include "compiler/analysis/calls.h"
#include "compiler/analysis/evaluator.h"
#include "compiler/analysis/known_names.h"
#include "compiler/analysis/named_texts.h"
#include "compiler/analysis/words.h"

namespace evpack {
namespace {

using Kind = Syntax::Kind;
using NodeId = Syntax::NodeId;

std::optional<Use> load_by(const Value& function) {
  switch (function.kind) {
    case Value::Kind::kRequire:
      return Use::kRequire;
    case Value::Kind::kRequireResolve:
      return Use::kRequireResolve;
    case Value::Kind::kImport:
      return Use::kImport;
    case Value::Kind::kImportResolve:
      return Use::kImportResolve;
    default:
      return std::nullopt;
  }
}

class Finder {
 public:
  Finder(const Syntax& syntax, std::string_view path, bool is_own)
      : syntax_(syntax), is_own_(is_own), evaluator_(syntax, path, is_own) {}

  ModuleFacts find() {
    for (const Syntax::Import& import : syntax_.imports) {
      facts_.references.push_back({.use = Use::kImport,
                                   .target = {.text = syntax_.strings[import.specifier]},
                                   .certainty = Certainty::kAlways,
                                   .position = import.position});
    }
    for (const Syntax::Node& node : syntax_.nodes) {
      if (is_own_ && node.kind == Kind::kProperty && is_exclusion(syntax_.text_of(node))) {
        exclusions_.insert({&node, &syntax_[syntax_.operands_of(node).front()]});
      }
    }
    for (const Syntax::Node& node : syntax_.nodes) visit(node);
    for (const Syntax::Node& node : syntax_.nodes) {
      if (node.kind == Kind::kProperty) visit_property(node);
      if (node.kind == Kind::kFunction) visit_results(node);
    }
    for (const Syntax::StringId name : syntax_.assigned_properties) {
      facts_.changes_resolution |= is_one_of(syntax_.strings[name], {"_resolveFilename", "_nodeModulePaths", "_load"});
    }
    for (const Value& path : evaluator_.dropped_paths()) log_.use_paths(Use::kPass, {}, path);
    if (is_own_) facts_.named_texts = find_named_texts(syntax_, evaluator_);
    return std::move(facts_);
  }

 private:
  void visit(const Syntax::Node& node) {
    const auto operands = syntax_.operands_of(node);
    switch (node.kind) {
      case Kind::kCall:
        return visit_call(node);
      case Kind::kImportCall:
        return load(Use::kImport, node, operands.front(), {}, std::max(node.certainty, Certainty::kSometimes));
      case Kind::kArray:
        if (exclusions_.contains(&node)) return;
        for (const NodeId element : operands) log_.use_paths(Use::kPass, node, evaluator_.evaluate(element));
        return;
      case Kind::kString:
        if (!is_word_[node.data]) note_words(syntax_.text_of(node));
        is_word_[node.data] = true;
        return;
      case Kind::kMember:
        return visit_member(node);
      default:
        return;
    }
  }

  void note_words(std::string_view text) {
    if (could_name_file(text)) {
      facts_.words.emplace_back(text);
    } else if (is_own_ && text.starts_with("node ")) {
      for (const std::string_view file : files_in_command(text)) facts_.words.emplace_back(file);
    }
  }

  void visit_property(const Syntax::Node& node) {
    if (exclusions_.contains(&node)) return;
    const std::string_view name = syntax_.text_of(node);
    Values values = evaluator_.evaluate(syntax_.operands_of(node).front());
    if (arguments_.is_explained(node)) return log_.use_paths(Use::kPass, node, values);
    if (is_own_) values = evaluator_.with_items(values);
    for (const Value& value : values) {
      log_.use_paths(is_own_ ? use_by_option(name, value.text) : Use::kEscape, node, value,
                     name == "exports" ? "default" : name);
    }
  }

  void visit_member(const Syntax::Node& node) {
    const std::string_view name = syntax_.text_of(node);
    const auto object_is = [&](auto test) {
      return std::ranges::any_of(evaluator_.evaluate(syntax_.operands_of(node).front()), test);
    };
    facts_.changes_resolution |=
        is_one_of(name, {"_initPaths", "_extensions", "registerHooks"}) ||
        (is_one_of(name, {"push", "unshift"}) && is_module_paths(syntax_.operands_of(node).front())) ||
        (name == "extensions" && object_is([](const Value& it) { return it.kind == Value::Kind::kRequire; }));
    facts_.uses_path_of_caller |= is_one_of(name, {"filename", "path"}) && object_is([](const Value& it) {
                                    return it.kind == Value::Kind::kModule && it.root == Root::kNone;
                                  });
  }

  bool is_module_paths(NodeId id) {
    const Syntax::Node& node = syntax_[id];
    return node.kind == Kind::kMember && syntax_.text_of(node) == "paths" &&
           std::ranges::contains(evaluator_.evaluate(syntax_.operands_of(node).front()), Value::Kind::kModule,
                                 &Value::kind);
  }

  void visit_results(const Syntax::Node& node) {
    const Syntax::Function& function = syntax_.functions[node.data];
    for (const NodeId result : function.results) {
      log_.use_paths(Use::kPass, node, evaluator_.evaluate(result), syntax_.strings[function.name]);
    }
  }

  void visit_call(const Syntax::Node& call) {
    const auto operands = syntax_.operands_of(call);
    if (operands.size() < 2) return;
    Values callees = evaluator_.evaluate(operands.front());
    if (callees.empty()) callees = Value::unknown();
    // What a list does with a path shows where the list is used.
    if (is_own_ && syntax_[operands.front()].kind == Kind::kMember &&
        is_one_of(evaluator_.name_of(operands.front()), {"concat", "reduce"})) {
      return arguments_.find(Use::kPass, "", call);
    }

    const auto is_loader = [](const Value& callee) { return load_by(callee).has_value(); };
    if (std::ranges::any_of(callees, is_loader)) {
      for (const Value& loader : callees | std::views::filter(is_loader))
        call_loader(loader, call, callees.size() == 1);
      return;
    }
    guess_loads(call);
    call_function(callees, call);
  }

  void guess_loads(const Syntax::Node& call) {
    const auto operands = syntax_.operands_of(call);
    const std::string_view callee = evaluator_.name_of(operands.front());
    if (callee == "getBuiltinModule" && syntax_[operands[1]].kind == Kind::kString) {
      const std::string name = absl::StrCat("node:", absl::StripPrefix(syntax_.text_of(syntax_[operands[1]]), "node:"));
      log_.add({.use = Use::kRequire, .certainty = Certainty::kTried}, Value::of(name), call);
    }
    if (!is_require_alias(callee)) return;
    for (const Value& specifier : evaluator_.evaluate(operands[1])) {
      if (!specifier.is_constant()) continue;
      log_.add({.use = Use::kRequire, .certainty = Certainty::kGuessed}, specifier, call);
      if (is_own_ && !specifier.text.starts_with('.')) {
        log_.use_paths(Use::kPass, call, evaluator_.paths().join({{Value::named(kProjectFolder), specifier}}));
      }
    }
  }

  void call_function(const Values& callees, const Syntax::Node& call) {
    const auto arguments = syntax_.operands_of(call).subspan(1);
    std::optional<Use> use;
    for (const Value& callee : callees) {
      if (callee.is_name() && evaluator_.build_path(callee.base, call))
        return arguments_.explain_options(arguments.front());
      const bool is_local = syntax_[callee.node].kind == Kind::kFunction;
      const std::optional<Use> its_use = is_local ? Use::kPass : use_by(callee.is_name() ? callee.base : "");
      if (!use || (its_use && *its_use < *use)) use = its_use;
    }
    const std::string_view function = callees.begin()->is_name() ? callees.begin()->base : "";
    if (function == "chdir") {
      facts_.changes_folder = true;
      log_.use_paths(Use::kPass, call, evaluator_.evaluate(arguments.front()), kWorkingFolder);
    } else if (arguments.size() > 1 && function == "register") {
      facts_.changes_resolution |= evaluator_.evaluate(arguments[1]).has_anchored();
    } else if (arguments.size() > 1 && function.starts_with("open") && is_write_flag(arguments[1])) {
      use = Use::kWrite;
    }
    if (use) arguments_.find(*use, function, call);
  }

  bool is_write_flag(NodeId id) const {
    return syntax_[id].kind == Kind::kString && is_one_of(syntax_.text_of(syntax_[id]), {"w", "wx", "w+", "a", "ax"});
  }

  void call_loader(const Value& loader, const Syntax::Node& call, bool is_only_callee) {
    const auto arguments = syntax_.operands_of(call).subspan(1);
    const Use use = *load_by(loader);
    Certainty certainty =
        is_only_callee && use != Use::kImport ? call.certainty : std::max(call.certainty, Certainty::kSometimes);
    // An ES module has no require, unless the app makes one global.
    const bool may_be_absent = syntax_[syntax_.operands_of(call).front()].kind == Kind::kGlobal;
    // It searches from some other place, or gives a URL whether or not there is such a file.
    if (may_be_absent || loader.root == Root::kNone || (use != Use::kRequire && arguments.size() > 1) ||
        use == Use::kImportResolve) {
      certainty = std::max(certainty, Certainty::kTried);
    }
    load(use, call, arguments.front(), place_of(loader), certainty);
  }

  void load(Use use, const Syntax::Node& at, NodeId argument, const Place& importer, Certainty certainty) {
    Values specifiers = evaluator_.evaluate(argument);
    if (specifiers.empty()) specifiers = Value::unknown();
    // Not every alternative need be one that the program can reach.
    if (specifiers.size() > 1) certainty = std::max(certainty, Certainty::kTried);
    for (const Value& specifier : specifiers) {
      if (specifier.root == Root::kElsewhere) continue;
      log_.add({.use = use, .importer = importer, .certainty = certainty},
               specifier.is_text() ? specifier : Value::unknown(), at);
    }
  }

  const Syntax& syntax_;
  bool is_own_;
  Evaluator evaluator_;
  ModuleFacts facts_;
  ReferenceLog log_{facts_.references};
  ArgumentFinder arguments_{syntax_, evaluator_, facts_, log_, is_own_};
  std::set<const Syntax::Node*> exclusions_;  // Options that list what is not wanted, and their lists.
  std::vector<bool> is_word_ = std::vector<bool>(syntax_.strings.size());
};

}  // namespace

bool could_name_file(std::string_view text) {
  constexpr size_t kLongestName = 214;  // npm's limit for a package.
  return text.find_first_not_of("./") != std::string_view::npos && text.size() <= kLongestName &&
         !text.contains('\0') && text.find_first_of(" \t\r\n\\<>\"'`*?:|(){}") == std::string_view::npos;
}

ModuleFacts find_references(Syntax syntax, std::string_view path, bool is_own) {
  ClassicFacts classic = find_classic_facts(syntax);
  std::vector<MissingApiCall> missing_api_calls =
      is_own ? find_missing_api_calls(syntax) : std::vector<MissingApiCall>();
  link_calls(syntax, is_own);
  ModuleFacts facts = Finder(syntax, path, is_own).find();
  facts.classic = std::move(classic);
  facts.missing_api_calls = std::move(missing_api_calls);
  return facts;
}

}  // namespace evpack
