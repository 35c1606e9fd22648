#include "compiler/analysis/references.h"

#include <absl/strings/str_split.h>

#include "compiler/analysis/blanks.h"
#include "compiler/analysis/calls.h"
#include "compiler/analysis/evaluator.h"
#include "compiler/analysis/known_names.h"
#include "compiler/analysis/named_texts.h"
#include "compiler/analysis/words.h"
#include "compiler/resolve/paths.h"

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

std::string_view path_in(const Value& value) {
  return value.is_in_sentence ? value.text.substr(0, value.text.find_first_of(" \n\"'`;)")) : value.text;
}

Place place_of(const Value& value) {
  return {.root = value.root, .base = std::string(value.base), .text = without_blanks(path_in(value))};
}

// The words of a shell's command that may name files. A word without an extension is as likely a verb, as in "git log".
std::vector<std::string_view> files_in_command(std::string_view command) {
  std::vector<std::string_view> files;
  std::string_view previous;
  for (const std::string_view word : absl::StrSplit(command, absl::ByAnyChar(" \"';&|"), absl::SkipEmpty())) {
    const bool is_output = std::exchange(previous, word).ends_with('>');
    if (!is_output && could_name_file(word) && !word.starts_with('/') && extension_of(word).size() > 1)
      files.push_back(word);
  }
  return files;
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
    for (const Value& path : evaluator_.dropped_paths()) use_paths(Use::kPass, {}, path);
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
        for (const NodeId element : operands) use_paths(Use::kPass, node, evaluator_.evaluate(element));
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
    if (joined_options_.contains(&node)) return use_paths(Use::kPass, node, values);
    if (is_own_) values = with_items(values);
    for (const Value& value : values) {
      use_paths(is_own_ ? use_by_option(name, value.text) : Use::kEscape, node, value,
                name == "exports" ? "default" : name);
    }
  }

  // A list of folders is given as each of them is.
  Values with_items(const Values& values) {
    Values result = values;
    for (const Value& value : values) {
      if (syntax_[value.node].kind == Kind::kArray) result.add(evaluator_.elements_of(value));
    }
    return result;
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
    // What a list does with a path shows where the list is used.
    if (is_own_ && syntax_[operands.front()].kind == Kind::kMember &&
        is_one_of(evaluator_.name_of(operands.front()), {"concat", "reduce"})) {
      return pass_arguments(Use::kPass, "", call);
    }

    const auto is_loader = [](const Value& callee) { return load_by(callee).has_value(); };
    if (std::ranges::any_of(callees, is_loader)) {
      for (const Value& loader : callees | std::views::filter(is_loader))
        call_loader(loader, call, callees.size() == 1);
      return;
    }
    if (evaluator_.name_of(operands.front()) == "getBuiltinModule" && syntax_[operands[1]].kind == Kind::kString) {
      const std::string name = absl::StrCat("node:", absl::StripPrefix(syntax_.text_of(syntax_[operands[1]]), "node:"));
      add({.use = Use::kRequire, .certainty = Certainty::kTried}, Value::of(name), call);
    }
    if (is_require_alias(evaluator_.name_of(operands.front()))) {
      for (const Value& specifier : evaluator_.evaluate(operands[1])) {
        if (!specifier.is_constant()) continue;
        add({.use = Use::kRequire, .certainty = Certainty::kGuessed}, specifier, call);
        if (is_own_ && !specifier.text.starts_with('.')) {
          use_paths(Use::kPass, call, evaluator_.paths().join({{Value::named(kProjectFolder), specifier}}));
        }
      }
    }

    std::optional<Use> use;
    for (const Value& callee : callees) {
      if (callee.is_name() && evaluator_.build_path(callee.base, call)) {
        if (syntax_[operands[1]].kind != Kind::kObject) return;
        for (const NodeId part : syntax_.operands_of(syntax_[operands[1]])) joined_options_.insert(&syntax_[part]);
        return;
      }
      if (callee.is_name() && callee.base == "chdir") {
        facts_.changes_folder = true;
        use_paths(Use::kPass, call, evaluator_.evaluate(operands[1]), kWorkingFolder);
      }
      const bool is_local = syntax_[callee.node].kind == Kind::kFunction;
      const std::optional<Use> its_use = is_local ? Use::kPass : use_by(callee.is_name() ? callee.base : "");
      if (!use || (its_use && *its_use < *use)) use = its_use;
    }
    const std::string_view function = callees.begin()->is_name() ? callees.begin()->base : "";
    if (function.starts_with("open") && operands.size() > 2 && is_write_flag(operands[2])) use = Use::kWrite;
    facts_.changes_resolution |=
        function == "register" && operands.size() > 2 && evaluator_.evaluate(operands[2]).has_anchored();
    if (use) pass_arguments(*use, function, call);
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
      add({.use = use, .importer = importer, .certainty = certainty},
          specifier.is_text() ? specifier : Value::unknown(), at);
    }
  }

  void pass_arguments(Use use, std::string_view function, const Syntax::Node& call) {
    const auto arguments = syntax_.operands_of(call).subspan(1);
    if (use == Use::kEscape || use == Use::kRun) join_settings(call, arguments);
    for (const NodeId& argument : arguments) {
      const size_t index = &argument - arguments.data();
      const bool is_first = index == 0;
      const Values values = evaluator_.evaluate(argument);
      for (const Value& value : is_own_&& use == Use::kEscape ? with_items(values) : values) {
        facts_.hands_out_require |= value.kind == Value::Kind::kRequire && use != Use::kPass;
        if (use == Use::kRun && is_first && value.is_constant() && !has_joined_option(arguments.back()))
          add({.use = use}, value, call);
        if (is_own_) note_launch_path(use, value);
        if (is_own_ && (use == Use::kRead || use == Use::kEscape)) note_loose_path(use, call, value);
        if (!is_first) join_to_options(value, call, arguments.front());
        if (use == Use::kEscape) join_to_arguments(value, call, arguments);
        const Use its_use = use_of_argument(use, function, index);
        use_paths(its_use, call, value);
        if (is_own_ && its_use == Use::kEscape)
          use_paths(Use::kPass, call, value, blank_name(parameter_name(function, index)));
      }
    }
  }

  bool has_joined_option(NodeId options) const {
    return std::ranges::any_of(syntax_.operands_of(syntax_[options]),
                               [&](NodeId id) { return joined_options_.contains(&syntax_[id]); });
  }

  void note_launch_path(Use use, const Value& path) {
    const bool is_opened = use == Use::kRead || use == Use::kProbe || use == Use::kWrite;
    const bool is_relative = is_opened && path.is_plain() && !first_blank(path.text);
    if (path.root != Root::kElsewhere && !is_relative && use != Use::kWrite) return;
    for (const std::string_view name : absl::StrSplit(path.text, '/')) facts_.launch_names.emplace(name);
  }

  // A path that has no known start may still lead into the app's folder.
  void note_loose_path(Use use, const Syntax::Node& call, Value path) {
    if (const auto start = first_blank(path.text); start && path.is_plain() && start->before.empty()) {
      if (start->after.starts_with('/'))
        add({.use = use}, {.root = Root::kName, .base = start->name, .text = start->after}, call);
    }
    if (first_blank(path.text)) path.text = evaluator_.paths().keep(without_blanks(path.text));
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
      if (!could_name_file(name.text) || (is_own_ && speaks_of_secrets(name.text) && !name.text.starts_with("./")))
        continue;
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
      if (!folders.has_anchored() || joined_options_.contains(&syntax_[property])) continue;
      use_paths(Use::kEscape, call, evaluator_.paths().join({{folders, evaluator_.evaluate(name)}}));
      joined_options_.insert(&syntax_[property]);
    }
  }

  // As in load({ patterns: ["jobs/*.js"], cwd: __dirname }): the strings of a call start at the folder that it gives.
  void join_settings(const Syntax::Node& call, std::span<const NodeId> arguments) {
    std::vector<NodeId> options;
    std::vector<NodeId> texts;
    for (std::vector<NodeId> pending(std::from_range, arguments); !pending.empty();) {
      const NodeId id = pending.back();
      pending.pop_back();
      const Syntax::Node& node = syntax_[id];
      if (node.kind == Kind::kProperty && is_base_option(syntax_.text_of(node))) {
        if (evaluator_.evaluate(id).has_anchored()) options.push_back(id);
      } else if (node.kind == Kind::kArray || node.kind == Kind::kObject || node.kind == Kind::kProperty) {
        if (!is_exclusion(syntax_.text_of(node))) pending.append_range(syntax_.operands_of(node));
      } else {
        texts.push_back(id);
      }
    }
    for (const NodeId option : options) {
      for (const NodeId text : texts) join_setting(call, option, text);
    }
  }

  void join_setting(const Syntax::Node& call, NodeId option, NodeId text) {
    const auto join = [&](std::string_view name) {
      use_paths(Use::kPass, call, evaluator_.paths().join({{evaluator_.evaluate(option), Value::of(name)}}));
    };
    const bool is_literal = syntax_[text].kind == Kind::kString;
    for (const Value& value : with_items(evaluator_.evaluate(text))) {
      if (!value.is_text() || value.is_anchored()) continue;
      if (value.is_plain() && (is_literal || value.is_constant()) && !value.text.starts_with('/')) {
        if (!is_own_ || !speaks_of_secrets(value.text)) join(value.text);
        if (value.text.contains('*') || is_one_of(extension_of(value.text), {".js", ".cjs", ".mjs"}))
          joined_options_.insert(&syntax_[option]);
      }
      if (!value.text.contains(' ') || syntax_.text_of(syntax_[option]) != "cwd") continue;
      for (const std::string_view file : files_in_command(value.text)) join(file);
      joined_options_.insert(&syntax_[option]);
    }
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
    if (target.root != Root::kNone && first_blank(path_in(target))) reference.with_blanks = path_in(target);
    reference.position = at.position;
    if (!is_load(reference.use)) reference.certainty = std::max(at.certainty, Certainty::kSometimes);
    const uint32_t site = reference.use == Use::kPass ? 0 : at.position;
    if (seen_.emplace(reference.use, reference.target, reference.stored_as + reference.with_blanks, site).second) {
      facts_.references.push_back(std::move(reference));
    }
  }

  const Syntax& syntax_;
  bool is_own_;
  Evaluator evaluator_;
  ModuleFacts facts_;
  std::set<const Syntax::Node*> exclusions_;      // Options that list what is not wanted, and their lists.
  std::set<const Syntax::Node*> joined_options_;  // Folders whose call says what it takes from them.
  std::vector<bool> is_word_ = std::vector<bool>(syntax_.strings.size());
  std::set<std::tuple<Use, Place, std::string, uint32_t>> seen_;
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
