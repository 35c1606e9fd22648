#include "compiler/analysis/references.h"

#include <absl/strings/match.h>
#include <absl/strings/strip.h>

#include "compiler/analysis/calls.h"
#include "compiler/analysis/evaluator.h"
#include "compiler/analysis/known_names.h"
#include "compiler/analysis/words.h"
#include "runtime/resolve/paths.h"

namespace evpack {
namespace {

using Kind = Syntax::Kind;
using NodeId = Syntax::NodeId;
using Node = Syntax::Node;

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

Place place_of(const Value& value) {
  Place place = {.root = value.root, .base = std::string(value.base)};
  for (size_t i = 0; i <= value.rest.size(); i++) {
    const std::string_view piece = i == 0 ? value.text : value.rest[i - 1];
    const size_t end = value.is_in_sentence ? piece.find_first_of(" \n\"'`;)") : std::string_view::npos;
    (i == 0 ? place.text : place.text.append_unknown()).append(piece.substr(0, end));
    if (end != std::string_view::npos) break;
  }
  return place;
}

class Finder {
 public:
  Finder(const Syntax& syntax, std::vector<bool> is_followed, std::string_view path, bool is_own)
      : syntax_(syntax), is_followed_(std::move(is_followed)), is_own_(is_own), evaluator_(syntax, path, is_own) {}

  ModuleFacts find() {
    for (const Syntax::Import& import : syntax_.imports) {
      facts_.references.push_back({.use = Use::kImport,
                                   .target = {.text = {syntax_.strings[import.specifier]}},
                                   .certainty = Certainty::kAlways,
                                   .position = import.position});
    }
    for (const auto& [variable, specifier, name] : syntax_.imported_names) {
      if (is_field_for_developers(syntax_.strings[name])) note_whole(evaluator_.evaluate(variable));
    }
    for (NodeId id = 0; id < syntax_.nodes.size(); id++) visit(id);
    for (const Syntax::StringId name : syntax_.assigned_properties) {
      facts_.changes_resolution |= is_one_of(syntax_.strings[name], {"_resolveFilename", "_nodeModulePaths", "_load"});
    }
    for (const Value& path : evaluator_.take_dropped_paths()) use_paths(Use::kGive, {}, path);
    for (Syntax::StringId id = 0; id < word_counts_.size(); id++) {
      if (word_counts_[id] > 0 && could_name_file(syntax_.strings[id])) facts_.words.push_back(syntax_.strings[id]);
    }
    return std::move(facts_);
  }

 private:
  void visit(NodeId id) {
    const Node& node = syntax_[id];
    const auto operands = syntax_.operands_of(node);
    switch (node.kind) {
      case Kind::kCall:
        return visit_call(node, is_followed_[id]);
      case Kind::kImportCall:
        return load(Use::kImport, node, operands.front(), {}, std::max(node.certainty, Certainty::kSometimes));
      case Kind::kArray:
        for (const NodeId element : operands) use_paths(Use::kPass, node, evaluator_.evaluate(element));
        return;
      case Kind::kFunction:
        for (const NodeId result : syntax_.functions[node.data].results) {
          use_paths(is_followed_[id] ? Use::kPass : Use::kGive, node, evaluator_.evaluate(result));
        }
        return;
      case Kind::kProperty:
        return visit_property(node);
      case Kind::kMember:
        return visit_member(node);
      case Kind::kElement:
      case Kind::kKey:
        if (is_own_) note_whole(evaluator_.evaluate(operands.front()));
        return;
      case Kind::kString:
        word_counts_[node.data]++;
        return;
      default:
        return;
    }
  }

  void visit_property(const Node& node) {
    const std::string_view name = syntax_.text_of(node);
    const Values values = with_items(syntax_.operands_of(node).front());
    if (name == "default" && std::ranges::contains(values, Value::Kind::kManifest, &Value::kind)) return;
    use_paths(Use::kGive, node, values);
    use_relative_paths(Use::kGive, node, values, takes_path(name));
  }

  void visit_member(const Node& node) {
    const std::string_view name = syntax_.text_of(node);
    const NodeId object = syntax_.operands_of(node).front();
    const auto is = [&](NodeId id, Value::Kind kind) {
      return std::ranges::contains(evaluator_.evaluate(id), kind, &Value::kind);
    };
    const auto is_module_paths = [&](const Node& list) {
      return list.kind == Kind::kMember && syntax_.text_of(list) == "paths" &&
             is(syntax_.operands_of(list).front(), Value::Kind::kModule);
    };
    facts_.changes_resolution |= is_one_of(name, {"_initPaths", "_extensions", "registerHooks"}) ||
                                 (is_one_of(name, {"push", "unshift"}) && is_module_paths(syntax_[object])) ||
                                 (name == "extensions" && is(object, Value::Kind::kRequire));
    if (is_own_ && is_field_for_developers(name)) note_whole(evaluator_.evaluate(object));
  }

  void visit_call(const Node& call, bool is_followed) {
    const auto operands = syntax_.operands_of(call);
    if (operands.size() < 2) return;
    Values callees = evaluator_.evaluate(operands.front());
    if (callees.empty()) callees = Value::unknown();
    const auto is_loader = [](const Value& callee) { return load_by(callee).has_value(); };
    if (std::ranges::any_of(callees, is_loader)) {
      for (const Value& loader : callees | std::views::filter(is_loader)) {
        call_loader(loader, call, callees.size() == 1);
      }
      return;
    }
    const auto* named = std::ranges::find_if(callees, &Value::is_name);
    const std::string_view function = named == callees.end() ? "" : named->base;
    if (function != "parse" && !function.starts_with("__import") && !is_followed && is_own_) {
      for (const NodeId argument : operands.subspan(1)) note_whole(evaluator_.evaluate(argument));
    }
    if (evaluator_.build_path(function, call) || visit_known_call(function, call)) return;
    for (size_t i = 1; i < operands.size(); i++) {
      const std::optional<Use> use = is_followed ? Use::kPass : use_of_argument(function, operands.subspan(1), i - 1);
      if (!use) continue;
      const Values values = with_items(operands[i]);
      use_paths(*use, call, values);
      if (*use == Use::kGive) give_module(call, values);
      if (is_own_ && function == "Worker") note_worker_argument(values, i > 1);
      // As in app.set("views", "views").
      const bool is_setting = i == 2 && function == "set" && string_at(operands[1]) == "views";
      use_relative_paths(*use, call, values, is_setting || (i == 1 && takes_path(function)));
    }
  }

  // True if that says all about its arguments.
  bool visit_known_call(std::string_view function, const Node& call) {
    const auto operands = syntax_.operands_of(call);
    const std::string_view first = string_at(operands[1]);
    const Node& callee = syntax_[operands.front()];
    if (function == "getBuiltinModule" && !first.empty()) {
      add({.use = Use::kRequire, .certainty = Certainty::kTried},
          Value::of(absl::StrCat("node:", absl::StripPrefix(first, "node:"))), call);
    } else if (absl::EndsWithIgnoreCase(evaluator_.name_of(operands.front()), "require") && !first.empty()) {
      // Bundlers give their stand-ins for require such names.
      add({.use = Use::kRequire, .certainty = Certainty::kGuessed}, Value::of(first), call);
    } else if (function == "register" && !first.empty() && operands.size() > 2 &&
               evaluator_.evaluate(operands[2]).has_anchored()) {
      facts_.changes_resolution = true;
      load(Use::kImport, call, operands[1], {}, Certainty::kTried);
      return true;
    } else if (function == "command" && is_own_ && operands.size() > 2 && !string_at(operands[2]).empty()) {
      // Commander runs a subcommand that is declared with its description as a script of its own.
      const std::string ending = absl::StrCat("-", first.substr(0, first.find(' ')));
      add({.use = Use::kRequireResolve, .certainty = Certainty::kGuessed},
          {.root = Root::kEntry, .text = "/../", .rest = {{ending}}}, call);
    } else if (cuts_text(function) && callee.kind == Kind::kMember) {
      const bool keeps_place = first.starts_with("file:") || string_at(operands.back()) == "/";
      if (!keeps_place) cut(call, evaluator_.evaluate(syntax_.operands_of(callee).front()));
    }
    return false;
  }

  void note_worker_argument(const Values& values, bool is_task) {
    for (const Value& value : values) {
      const bool is_path = value.is_unrooted() ? is_relative_specifier(value.text) : value.root != Root::kElsewhere;
      if (value.is_text() && value.rest.empty() && is_path)
        facts_.worker_arguments.push_back({place_of(value), is_task});
    }
  }

  // What is cut out of the module's own path may be any folder above it.
  void cut(const Node& call, const Values& paths) {
    for (const Value& path : paths) {
      if (!path.is_anchored()) continue;
      const bool is_own_place = is_own_ && (path.text.empty() || path.text.starts_with(evaluator_.own_file().text));
      use_paths(Use::kGive, call, is_own_place ? Value{.root = Root::kPackage} : path);
    }
  }

  std::optional<Use> use_of_argument(std::string_view function, std::span<const NodeId> arguments, size_t index) {
    if (index > 0 || arguments.size() == 1) return use_by(function, index);
    if (function.starts_with("open") && is_one_of(string_at(arguments[1]), {"w", "wx", "w+", "a", "ax"})) {
      return Use::kWrite;
    }
    const auto is_read_only = [&](NodeId option) {
      const Node& node = syntax_[option];
      return node.kind == Kind::kProperty && absl::EqualsIgnoreCase(syntax_.text_of(node), "readonly") &&
             syntax_[syntax_.operands_of(node).front()].kind == Kind::kTrue;
    };
    return std::ranges::any_of(syntax_.operands_of(syntax_[arguments[1]]), is_read_only) ? Use::kRead
                                                                                         : use_by(function);
  }

  // `module` and `import.meta` tell where the file is.
  void give_module(const Node& call, const Values& values) {
    for (const Value& value : values) {
      facts_.hands_out_require |= value.kind == Value::Kind::kRequire;
      if (value.kind == Value::Kind::kModule && value.root == Root::kFolder) {
        use_paths(Use::kGive, call, Value{.root = Root::kFolder});
      }
    }
  }

  void call_loader(const Value& loader, const Node& call, bool is_only_callee) {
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

  void load(Use use, const Node& at, NodeId argument, const Place& importer, Certainty certainty) {
    if (syntax_[argument].kind == Kind::kString) word_counts_[syntax_[argument].data]--;
    Values specifiers = evaluator_.evaluate(argument);
    if (specifiers.empty()) specifiers = Value::unknown();
    // Not every alternative need be one that the program can reach.
    if (specifiers.size() > 1) certainty = std::max(certainty, Certainty::kTried);
    for (const Value& specifier : specifiers) {
      add({.use = use, .importer = importer, .certainty = certainty},
          specifier.is_text() ? specifier : Value::unknown(), at);
    }
  }

  void use_paths(Use use, const Node& at, const Values& values) {
    if (use == Use::kGive) note_whole(values);
    for (const Value& value : values) {
      const Reference reference = {.use = use, .certainty = std::max(at.certainty, Certainty::kSometimes)};
      if (syntax_[value.node].kind == Kind::kImportMeta && use == Use::kGive) add(reference, evaluator_.own_file(), at);
      const bool starts_in_unknown_folder =
          value.is_unrooted() && value.text.empty() && !value.rest.empty() && value.rest.front().starts_with('/');
      if (value.is_text() && (!value.is_unrooted() || starts_in_unknown_folder)) add(reference, value, at);
    }
  }

  // Plain text is a path where the code uses it as one, or spells it as one.
  void use_relative_paths(Use use, const Node& at, const Values& values, bool is_path) {
    if (!is_own_ || use == Use::kPass) return;
    for (const Value& value : values) {
      if (!value.is_unrooted() || value.text.empty() || value.text.starts_with('/')) continue;
      const Reference reference = {.use = use, .certainty = Certainty::kGuessed};
      if (use == Use::kGive) {
        if (is_path || is_relative_specifier(value.text)) add(reference, value, at);
      } else if (use != Use::kRun || !extension_of(value.end()).empty()) {
        add(reference, *evaluator_.paths().resolve({{value}}).begin(), at);
      }
    }
  }

  // In a large module one path flows to thousands of places, and the first tells as much as all.
  void add(Reference reference, const Value& target, const Node& at) {
    if (target.root == Root::kElsewhere || (target.root == Root::kWorking && !is_own_)) return;
    if (target.text.contains('\0')) return;
    reference.target = place_of(target);
    reference.position = at.position;
    if (seen_.emplace(reference.use, reference.certainty, reference.target, reference.importer).second) {
      facts_.references.push_back(std::move(reference));
    }
  }

  void note_whole(const Values& values) {
    facts_.reads_whole_manifest |= std::ranges::contains(values, Value::Kind::kManifest, &Value::kind);
  }

  Values with_items(NodeId id) {
    return is_own_ ? evaluator_.with_items(evaluator_.evaluate(id)) : evaluator_.evaluate(id);
  }

  std::string_view string_at(NodeId id) const {
    return syntax_[id].kind == Kind::kString ? syntax_.text_of(syntax_[id]) : "";
  }

  const Syntax& syntax_;
  std::vector<bool> is_followed_;
  bool is_own_;
  Evaluator evaluator_;
  ModuleFacts facts_;
  std::set<std::tuple<Use, Certainty, Place, Place>> seen_;
  std::vector<int> word_counts_ = std::vector<int>(syntax_.strings.size());
};

}  // namespace

bool could_name_file(std::string_view text) {
  constexpr size_t kLongestName = 214;  // npm's limit for a package.
  return text.find_first_not_of("./") != std::string_view::npos && text.size() <= kLongestName &&
         !text.contains('\0') && text.find_first_of(" \t\r\n\\<>\"'`*?:|(){}") == std::string_view::npos;
}

bool is_field_for_developers(std::string_view name) { return is_one_of(name, {"scripts", "config", "publishConfig"}); }

ModuleFacts find_references(Syntax syntax, std::string_view path, bool is_own) {
  ClassicFacts classic = find_classic_facts(syntax);
  std::vector<MissingApiCall> missing_api_calls =
      is_own ? find_missing_api_calls(syntax) : std::vector<MissingApiCall>();
  std::vector<bool> is_followed = link_calls(syntax, is_own);
  ModuleFacts facts = Finder(syntax, std::move(is_followed), path, is_own).find();
  facts.classic = std::move(classic);
  facts.stdlib_areas = areas_named_in(syntax.strings);
  facts.missing_api_calls = std::move(missing_api_calls);
  return facts;
}

}  // namespace evpack
