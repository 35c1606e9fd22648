#include "compiler/analysis/references.h"

#include <absl/strings/match.h>

#include "compiler/analysis/calls.h"
#include "compiler/analysis/evaluator.h"
#include "compiler/analysis/words.h"

namespace evpack {
namespace {

using Kind = Syntax::Kind;
using NodeId = Syntax::NodeId;

// What a function of this name does with a path. Empty if it only looks at the text.
std::optional<Use> use_by(std::string_view function) {
  if (function.ends_with("Sync")) function.remove_suffix(4);
  if (is_one_of(function, {"log", "info", "warn", "error", "debug", "trace", "write", "relative", "basename", "extname",
                           "isAbsolute", "startsWith", "endsWith", "includes", "indexOf", "test", "Error", "TypeError",
                           "deprecate"})) {
    return std::nullopt;
  }
  if (function == "replace") return Use::kPass;
  if (is_one_of(function, {"readFile", "createReadStream", "sendFile"})) return Use::kRead;
  if (is_one_of(function, {"exists", "stat", "lstat", "access"})) return Use::kProbe;
  if (is_one_of(function, {"writeFile", "appendFile", "createWriteStream", "mkdir", "mkdtemp", "unlink", "rm"})) {
    return Use::kWrite;
  }
  return is_one_of(function, {"Worker", "fork"}) ? Use::kRun : Use::kEscape;
}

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

// Bundlers give their stand-ins for require such names.
bool is_require_alias(std::string_view name) { return absl::EndsWithIgnoreCase(name, "require"); }

// An option that says where a library's other paths start.
bool is_base_option(std::string_view name) {
  return is_one_of(name, {"root", "rootDir", "cwd", "base", "basedir", "baseDir", "dir", "relativeTo"});
}

bool is_exclusion(std::string_view option) { return option.starts_with("ignore") || option.starts_with("exclude"); }

Place place_of(const Value& value) {
  std::string_view text = value.text;
  if (value.is_in_sentence) text = text.substr(0, text.find_first_of(" \n\"'`;"));
  return {.root = value.root, .base = std::string(value.base), .text = std::string(text)};
}

class Finder {
 public:
  Finder(const Syntax& syntax, std::string_view file_name) : syntax_(syntax), evaluator_(syntax, file_name) {}

  ModuleFacts find() {
    for (const Syntax::Import& import : syntax_.imports) {
      facts_.references.push_back({.use = Use::kImport,
                                   .target = {.text = syntax_.strings[import.specifier]},
                                   .certainty = Certainty::kAlways,
                                   .position = import.position});
    }
    for (const Syntax::Node& node : syntax_.nodes) {
      if (keeps_argument(node)) argument_keepers_.insert(syntax_.text_of(node));
    }
    for (const Syntax::Node& node : syntax_.nodes) visit(node);
    for (const Syntax::Node& node : syntax_.nodes) {
      if (node.kind == Kind::kFunction) visit_results(node);
    }
    for (const Syntax::StringId name : syntax_.assigned_properties) {
      facts_.changes_resolution |= is_one_of(syntax_.strings[name], {"_resolveFilename", "_nodeModulePaths", "_load"});
    }
    for (const Value& path : evaluator_.dropped_paths()) use_paths(Use::kPass, {}, path);
    return std::move(facts_);
  }

 private:
  // As in this.root = root, where another module gives the value.
  bool keeps_argument(const Syntax::Node& node) {
    if (node.kind != Kind::kProperty) return false;
    const NodeId value = syntax_.operands_of(node).front();
    return syntax_[value].kind == Kind::kVariable &&
           std::ranges::any_of(evaluator_.evaluate(value),
                               [](const Value& it) { return it.is_plain() && it.text == Value::kAnything; });
  }

  void visit(const Syntax::Node& node) {
    const auto operands = syntax_.operands_of(node);
    switch (node.kind) {
      case Kind::kCall:
        return visit_call(node);
      case Kind::kImportCall:
        return load(Use::kImport, node, operands.front(), {}, std::max(node.certainty, Certainty::kSometimes));
      case Kind::kProperty: {
        const std::string_view name = syntax_.text_of(node);
        return use_paths(Use::kEscape, node, evaluator_.evaluate(operands.front()),
                         name == "exports" ? "default" : name);
      }
      case Kind::kArray:
        for (const NodeId element : operands) use_paths(Use::kPass, node, evaluator_.evaluate(element));
        return;
      case Kind::kString:
        if (!is_word_[node.data] && could_name_file(syntax_.text_of(node))) {
          facts_.words.emplace_back(syntax_.text_of(node));
        }
        is_word_[node.data] = true;
        return;
      case Kind::kMember:
        return visit_member(node);
      default:
        return;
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
      use_paths(Use::kPass, node, evaluator_.evaluate(result), syntax_.strings[function.name]);
    }
  }

  void visit_call(const Syntax::Node& call) {
    const auto operands = syntax_.operands_of(call);
    if (operands.size() < 2) return;
    Values callees = evaluator_.evaluate(operands.front());
    if (callees.empty()) callees = Value::unknown();

    const auto is_loader = [](const Value& callee) { return load_by(callee).has_value(); };
    if (std::ranges::any_of(callees, is_loader)) {
      for (const Value& loader : callees | std::views::filter(is_loader))
        call_loader(loader, call, callees.size() == 1);
      return;
    }
    if (calls_require_alias(operands.front())) {
      for (const Value& specifier : evaluator_.evaluate(operands[1])) {
        if (specifier.is_constant()) add({.use = Use::kRequire, .certainty = Certainty::kGuessed}, specifier, call);
      }
    }

    std::optional<Use> use;
    for (const Value& callee : callees) {
      if (callee.is_name() && evaluator_.build_path(callee.base, call)) return;
      if (callee.is_name() && callee.base == "chdir") {
        use_paths(Use::kPass, call, evaluator_.evaluate(operands[1]), kWorkingFolder);
      }
      if (callee.is_name()) note_named_call(callee.base, operands[1]);
      const bool is_local = syntax_[callee.node].kind == Kind::kFunction;
      const std::optional<Use> its_use = is_local ? Use::kPass : use_by(callee.is_name() ? callee.base : "");
      if (!use || (its_use && *its_use < *use)) use = its_use;
    }
    if (use) pass_arguments(*use, call, operands.subspan(1));
  }

  bool calls_require_alias(NodeId callee) const {
    const Syntax::Node& node = syntax_[callee];
    return node.kind == Kind::kVariable ? is_require_alias(syntax_.strings[syntax_.variables[node.data].name])
                                        : node.kind == Kind::kMember && is_require_alias(syntax_.text_of(node));
  }

  void call_loader(const Value& loader, const Syntax::Node& call, bool is_only_callee) {
    const auto arguments = syntax_.operands_of(call).subspan(1);
    const Use use = *load_by(loader);
    Certainty certainty =
        is_only_callee && use != Use::kImport ? call.certainty : std::max(call.certainty, Certainty::kSometimes);
    // It searches from some other place, or gives a URL whether or not there is such a file.
    if (loader.root == Root::kNone || (use != Use::kRequire && arguments.size() > 1) || use == Use::kImportResolve) {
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
      add({.use = use, .importer = importer, .certainty = certainty},
          specifier.is_text() ? specifier : Value::unknown(), at);
    }
  }

  void pass_arguments(Use use, const Syntax::Node& call, std::span<const NodeId> arguments) {
    if (use == Use::kEscape) join_settings(call, arguments);
    const std::string_view helper = syntax_.strings[syntax_.functions[call.function].name];
    for (const NodeId& argument : arguments) {
      const bool is_first = &argument == arguments.data();
      for (const Value& value : evaluator_.evaluate(argument)) {
        facts_.hands_out_require |= value.kind == Value::Kind::kRequire && use != Use::kPass;
        if (use == Use::kRun && is_first && value.is_constant()) add({.use = use}, value, call);
        if (use == Use::kRead || use == Use::kEscape) note_loose_path(use, call, value);
        if (!is_first) join_to_options(value, call, arguments.front());
        if (use == Use::kEscape) join_to_arguments(value, call, arguments);
        use_paths(is_first || use == Use::kPass ? use : Use::kEscape, call, value,
                  value.text.ends_with("/*") ? helper : "");
      }
    }
  }

  // A path that has no known start may still lead into the app's folder.
  void note_loose_path(Use use, const Syntax::Node& call, Value path) {
    if (path.root == Root::kElsewhere && path.text.starts_with("/*/")) path = Value::of(path.text.substr(1));
    if (path.root == Root::kName && !path.text.empty() && argument_keepers_.contains(path.base)) {
      path = *evaluator_.paths().concat(Value::unknown(), Value::of(path.text)).begin();
    }
    if (!path.is_plain()) return;
    if (path.text.starts_with("*/") && !path.text.starts_with("*/*") && !path.text.starts_with("*/..")) {
      add({.use = use}, {.root = Root::kName, .base = kSomeFolder, .text = path.text.substr(1)}, call);
    } else if (use == Use::kRead && path.is_constant() && !path.text.starts_with('/')) {
      use_paths(use, call, evaluator_.paths().join({{Value::named(kWorkingFolder), path}}));
    }
  }

  // As in register("./hooks.js", import.meta.url), read(__dirname, "a.txt") and requireAll(module, "./routes").
  void join_to_arguments(const Value& place, const Syntax::Node& call, std::span<const NodeId> arguments) {
    if (place.root != Root::kFolder || place.kind == Value::Kind::kRequire) return;
    const auto names =
        arguments | std::views::transform([&](NodeId id) { return syntax_[id]; }) |
        std::views::filter([](const Syntax::Node& node) { return node.kind == Kind::kString; }) |
        std::views::transform([&](const Syntax::Node& node) { return Value::of(syntax_.text_of(node)); }) |
        std::ranges::to<std::vector>();
    const bool is_module = place.kind == Value::Kind::kModule;
    const Value folder = {.root = Root::kFolder, .text = is_module ? "" : place.text};
    if (is_module && names.empty()) use_paths(Use::kPass, call, folder);
    for (const Value& name : names) {
      if (!could_name_file(name.text)) continue;
      use_paths(Use::kPass, call, evaluator_.paths().join({{folder, name}}));
      for (const Use use : {Use::kRequireResolve, Use::kImportResolve}) {
        add({.use = use, .certainty = Certainty::kGuessed}, name, call);
      }
    }
  }

  // As in sendFile("index.html", { root: __dirname }).
  void join_to_options(const Value& options, const Syntax::Node& call, NodeId name) {
    if (syntax_[options.node].kind != Kind::kObject) return;
    for (const NodeId property : syntax_.operands_of(syntax_[options.node])) {
      const std::string_view option = syntax_.text_of(syntax_[property]);
      if (!is_base_option(option)) continue;
      const Values folders = evaluator_.evaluate(property);
      if (!folders.has_anchored()) continue;
      use_paths(Use::kEscape, call, evaluator_.paths().join({{folders, evaluator_.evaluate(name)}}));
      facts_.named_calls.push_back({.function = std::string(option)});
    }
  }

  // As in load({ patterns: ["jobs/*.js"], cwd: __dirname }): the strings of a call start at the folder that it gives.
  void join_settings(const Syntax::Node& call, std::span<const NodeId> arguments) {
    Values folders;
    std::vector<Value> names;
    for (std::vector<NodeId> pending(std::from_range, arguments); !pending.empty();) {
      const NodeId id = pending.back();
      pending.pop_back();
      const Syntax::Node& node = syntax_[id];
      if (node.kind == Kind::kString) {
        if (!syntax_.text_of(node).starts_with('/')) names.push_back(Value::of(syntax_.text_of(node)));
      } else if (node.kind == Kind::kProperty && is_base_option(syntax_.text_of(node))) {
        folders.add(evaluator_.evaluate(id));
      } else if (node.kind == Kind::kArray || node.kind == Kind::kObject ||
                 (node.kind == Kind::kProperty && !is_exclusion(syntax_.text_of(node)))) {
        pending.append_range(syntax_.operands_of(node));
      }
    }
    for (const Value& folder : folders) {
      if (!folder.is_anchored()) continue;
      for (const Value& name : names) use_paths(Use::kPass, call, evaluator_.paths().join({{folder, name}}));
    }
  }

  void note_named_call(std::string_view function, NodeId argument) {
    const Syntax::Node& node = syntax_[argument];
    if (node.kind != Kind::kString || !could_name_file(syntax_.text_of(node))) return;
    facts_.named_calls.push_back({std::string(function), std::string(syntax_.text_of(node))});
  }

  void use_paths(Use use, const Syntax::Node& at, const Values& values, std::string_view stored_as = "") {
    for (const Value& value : values) {
      const bool builds_on_name = value.is_text() && value.root == Root::kName && !value.text.empty();
      if (!value.is_anchored() && !builds_on_name) continue;
      add({.use = value.is_in_sentence ? Use::kPass : use, .stored_as = std::string(stored_as)}, value, at);
    }
  }

  // In a large module one path flows to thousands of places, and the first tells as much as all.
  void add(Reference reference, const Value& target, const Syntax::Node& at) {
    if (target.text.contains('\0')) return;
    reference.target = place_of(target);
    reference.position = at.position;
    if (!is_load(reference.use)) reference.certainty = std::max(at.certainty, Certainty::kSometimes);
    const uint32_t site = reference.use == Use::kPass ? 0 : at.position;
    if (seen_.emplace(reference.use, reference.target, reference.stored_as, site).second) {
      facts_.references.push_back(std::move(reference));
    }
  }

  const Syntax& syntax_;
  Evaluator evaluator_;
  ModuleFacts facts_;
  std::set<std::string_view> argument_keepers_;
  std::vector<bool> is_word_ = std::vector<bool>(syntax_.strings.size());
  std::set<std::tuple<Use, Place, std::string, uint32_t>> seen_;
};

}  // namespace

bool could_name_file(std::string_view text) {
  constexpr size_t kLongestName = 214;  // npm's limit for a package.
  return text.size() > 1 && text.size() <= kLongestName && !text.contains('\0') &&
         text.find_first_of(" \t\r\n\\<>\"'`*?:|(){}") == std::string_view::npos;
}

ModuleFacts find_references(Syntax syntax, std::string_view file_name) {
  ClassicFacts classic = find_classic_facts(syntax);
  std::vector<MissingApiCall> missing_api_calls = find_missing_api_calls(syntax);
  link_calls(syntax);
  ModuleFacts facts = Finder(syntax, file_name).find();
  facts.classic = std::move(classic);
  facts.missing_api_calls = std::move(missing_api_calls);
  return facts;
}

}  // namespace evpack
