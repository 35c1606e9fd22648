// What the Evaluator knows of the functions of JavaScript and Node.
#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <filesystem>

#include "compiler/analysis/blanks.h"
#include "compiler/analysis/evaluator.h"
#include "compiler/analysis/words.h"
#include "compiler/resolve/paths.h"

namespace evpack {

using Kind = Syntax::Kind;

std::optional<std::string_view> Evaluator::constant(NodeId id) {
  const Values values = evaluate(id);
  return values.size() == 1 && values.begin()->is_constant() ? std::optional(values.begin()->text) : std::nullopt;
}

std::optional<Values> Evaluator::call_method(std::string_view name, NodeId receiver, const Syntax::Node& call) {
  const auto arguments = syntax_.operands_of(call).subspan(1);
  const std::string_view owner = name_of(receiver);
  if (is_one_of(owner, {"Object", "Array", "Promise", "String"}) && !arguments.empty()) {
    if (name == "keys") return listed(keys_of(evaluate(arguments.front())));
    if (is_one_of(name, {"values", "entries", "freeze", "from", "all", "resolve", "raw"})) {
      return evaluate(arguments.front());
    }
  }
  if (owner == "os" && is_one_of(name, {"platform", "arch"})) return Value::of(name == "arch" ? "x64" : "linux");
  if (is_own_ && name == "resolve" && std::ranges::any_of(evaluate(receiver), &Value::is_project_folder)) {
    return paths_.join({{Value::named(kProjectFolder), joined_arguments(call)}});
  }
  if (auto result = call_list_method(name, receiver, arguments)) return result;
  return call_text_method(name, receiver, arguments);
}

std::optional<Values> Evaluator::call_list_method(std::string_view name, NodeId receiver,
                                                  std::span<const NodeId> arguments) {
  if (is_one_of(name, {"filter", "sort", "toSorted", "reverse", "bind", "values"})) return evaluate(receiver);
  if (is_one_of(name, {"find", "at", "pop", "shift"})) return elements_of(evaluate(receiver));
  if (arguments.empty()) return std::nullopt;
  if (name == "join" && arguments.size() == 1) {
    // Either a list of parts, or a path that was split.
    const auto separator = constant(arguments.front());
    if (!separator || (!is_own_ && separator != "/")) return std::nullopt;
    const Values whole = evaluate(receiver);
    return whole.has_anchored() ? unlisted(whole) : joined_elements(receiver, *separator);
  }
  if (!is_own_) return std::nullopt;
  if (name == "map") return listed(results_of(evaluate(arguments.front())));
  if (is_one_of(name, {"flatMap", "reduce", "then"})) return results_of(evaluate(arguments.front()));
  if (name == "get" && arguments.size() == 1) {
    // A Map is made of pairs, and a store of settings has names as an object does.
    const Values map = evaluate(receiver);
    if (!std::ranges::all_of(map, &Value::is_text)) return values_in_pairs(elements_of(map));
    if (const auto key = constant(arguments.front())) return Value::named(key->substr(key->rfind('.') + 1));
  }
  return std::nullopt;
}

Values Evaluator::values_in_pairs(const Values& pairs) {
  Values result;
  for (const Value& pair : pairs) {
    const auto halves = syntax_.operands_of(syntax_[pair.node]);
    result.add(syntax_[pair.node].kind == Kind::kArray && halves.size() == 2 ? evaluate(halves[1]) : elements_of(pair));
  }
  return result;
}

std::optional<Values> Evaluator::call_text_method(std::string_view name, NodeId receiver,
                                                  std::span<const NodeId> arguments) {
  if (is_one_of(name, {"toString", "trim"})) return evaluate(receiver);
  if (name == "concat") {
    // Compilers turn template strings into "".concat(a, b).
    Values result = evaluate(receiver);
    const bool is_list = std::ranges::any_of(result, [](const Value& it) { return !it.is_text() || it.is_listed; });
    for (const NodeId argument : arguments) {
      if (is_list) {
        result.add(evaluate(argument));
      } else {
        result = paths_.concat(result, evaluate(argument));
      }
    }
    return result;
  }
  if (is_own_ && name == "toLowerCase") {
    Values result;
    for (const Value& text : evaluate(receiver)) {
      result.add(text.is_constant() ? Value::of(paths_.keep(absl::AsciiStrToLower(text.text))) : text);
    }
    return result;
  }
  if (name == "split" && arguments.size() == 1) {
    return split(evaluate(receiver), constant(arguments.front()).value_or(""));
  }
  if (!is_one_of(name, {"replace", "replaceAll", "slice", "substring", "substr"})) return std::nullopt;

  // On a path these nearly always drop "file://", turn slashes or change the extension.
  const Values texts = evaluate(receiver);
  Values result;
  for (const Value& text : texts) result.add(text.is_anchored() ? text : Value::unknown());
  if (arguments.size() != 2 || !name.starts_with("replace")) return result;
  Values replaced = is_own_ ? replace(texts, arguments[0], arguments[1]) : Values();
  if (!replaced.empty()) return replaced;
  const Syntax::Node& replacement = syntax_[arguments[1]];
  if (replacement.kind == Kind::kString && syntax_.text_of(replacement).contains('.')) {
    result.add(paths_.siblings(texts));
  }
  return result;
}

// A path stays whole, since it is nearly always joined again. The lines of a file go by the file's name.
Values Evaluator::split(const Values& texts, std::string_view separator) {
  Values result;
  for (const Value& text : texts) {
    if (is_own_ && text.is_constant() && !separator.empty()) {
      for (const std::string_view part : absl::StrSplit(text.text, separator)) result.add(listed(Value::of(part)));
    } else {
      const bool stays = text.is_anchored() ? separator == "/" : is_own_ && text.is_name();
      result.add(stays ? text : Value::unknown());
    }
  }
  return result;
}

// Empty unless the pattern is a string that each of the texts has, as in __dirname.replace("dist", "src").
Values Evaluator::replace(const Values& texts, NodeId pattern, NodeId replacement) {
  const std::string_view old = constant(pattern).value_or("");
  const std::string_view folder = parent_path(path_);
  Values result;
  for (Value text : texts) {
    const bool is_in_folder = text.root == Root::kFolder && !text.text.contains(old);
    const std::string whole = absl::StrCat(is_in_folder ? folder : "", text.text);
    const size_t at = whole.rfind(old);
    if (old.size() < 2 || at == std::string::npos || first_blank(whole)) return {};
    for (const Value& part : evaluate(replacement)) {
      std::string changed = std::string(whole).replace(at, old.size(), paths_.text_of(part));
      if (is_in_folder) changed = "/" + std::filesystem::path(changed).lexically_relative(folder).string();
      text.text = paths_.keep(std::move(changed));
      result.add(text);
    }
  }
  return result;
}

Values Evaluator::call_named(std::string_view name, const Syntax::Node& node) {
  if (is_one_of(name, {"cwd", "homedir", "tmpdir"})) return Value{.root = Root::kElsewhere};
  if (auto path = build_path(name, node)) return *path;
  const auto arguments = syntax_.operands_of(node).subspan(1);
  // A function without arguments is as good as a property.
  if (arguments.empty() || name == kProjectFolder) return Value::named(name);
  if (name == "eval" && syntax_[arguments.front()].kind == Kind::kString) {
    // eval("require") hides a name from bundlers.
    return global(syntax_.text_of(syntax_[arguments.front()]));
  }
  if (name == "Function" && syntax_[arguments.back()].kind == Kind::kString &&
      syntax_.text_of(syntax_[arguments.back()]).contains("import(")) {
    return own_file_.as(Value::Kind::kImport);
  }
  if (is_one_of(name, {"Map", "Set"})) return evaluate(arguments.front());
  if (!is_own_) return Value::unknown();

  Values result;
  if (is_one_of(name, {"readFile", "readFileSync", "readJson", "readJsonSync", "basename"})) {
    const std::string_view ending = arguments.size() > 1 ? constant(arguments[1]).value_or("") : "";
    for (const Value& file : evaluate(arguments.front())) {
      const std::string_view base = file.text.substr(file.text.rfind('/') + 1);
      if (!file.is_text() || base.empty() || base.contains('*')) {
        result.add(Value::unknown());
      } else {
        result.add(name == "basename" ? Value::of(absl::StripSuffix(base, ending)) : Value::named(base));
      }
    }
    return result;
  }
  return is_given_own_place(node) && !name.starts_with("readdir") ? Value::named(kProjectFolder) : Value::unknown();
}

// As in findRoot(__dirname) and packageDirectory({ cwd: __dirname }).
bool Evaluator::is_given_own_place(const Syntax::Node& call) {
  const auto is_own_place = [&](const Value& it) {
    return it.is_text() && it.root == Root::kFolder && (it.text.empty() || it.text == own_file_.text);
  };
  for (const NodeId argument : syntax_.operands_of(call).subspan(1)) {
    for (const Value& value : evaluate(argument)) {
      if (std::ranges::any_of(property_of(value, "cwd").value_or(value), is_own_place)) return true;
    }
  }
  return false;
}

std::optional<Values> Evaluator::build_path(std::string_view name, const Syntax::Node& call) {
  const bool keeps_path = is_one_of(name, {"normalize", "fileURLToPath", "realpathSync", "realpath", "String", "parse",
                                           "stringify", "decodeURI", "decodeURIComponent", "toNamespacedPath"});
  if (!keeps_path &&
      !is_one_of(name, {"join", "resolve", "dirname", "format", "pathToFileURL", "URL", "createRequire"})) {
    return std::nullopt;
  }
  const auto operands = syntax_.operands_of(call);
  const Syntax::Node& callee = syntax_[operands.front()];
  if (operands.size() < 2) return std::nullopt;
  if (callee.kind == Kind::kMember && name_of(syntax_.operands_of(callee).front()) == "Promise") return std::nullopt;

  const Parts arguments = arguments_of(call);
  const Values& first = arguments.front();
  if (name == "format") return format(arguments);
  if (name == "resolve") return paths_.resolve(arguments);
  if (name == "pathToFileURL") return paths_.resolve({&first, 1});
  if (name == "dirname") return paths_.dirname(first);
  if (name == "URL") return arguments.size() > 1 ? paths_.url(first, arguments[1]) : first;
  if (name == "join" && arguments.size() > 1) return paths_.join(arguments);

  Values result;
  for (const Value& value : first) {
    if (name == "createRequire") {
      result.add((value.is_anchored() ? value : Value()).as(Value::Kind::kRequire));
    } else {
      const bool stays = value.is_anchored() || value.root == Root::kElsewhere || (is_own_ && value.is_text());
      result.add(stays ? value : Value::unknown());
    }
  }
  return result;
}

// path.format() or util.format().
std::optional<Values> Evaluator::format(const Parts& arguments) {
  Values result;
  for (const Value& first : arguments.front()) {
    if (syntax_[first.node].kind == Kind::kObject) {
      result.add(format_path(first));
    } else if (first.is_constant() && first.text.contains("%s")) {
      const std::vector<std::string_view> pieces =
          absl::StrSplit(paths_.keep(absl::StrReplaceAll(first.text, {{"%d", "%s"}, {"%i", "%s"}})), "%s");
      Values text = Value::of(pieces.front());
      for (size_t i = 1; i < pieces.size(); i++) {
        text = paths_.concat(paths_.concat(text, i < arguments.size() ? arguments[i] : Values()), Value::of(pieces[i]));
      }
      result.add(text);
    } else {
      return std::nullopt;
    }
  }
  return result;
}

Values Evaluator::format_path(const Value& object) {
  // What is spread into the object is a parsed path.
  const auto parsed = property_of(object, "");
  const auto part = [&](std::string_view name) {
    return property_of(object, name).value_or(parsed ? Value::unknown() : Value::of(""));
  };
  const Values base = property_of(object, "base").value_or(paths_.concat(part("name"), part("ext")));
  if (const auto folder = property_of(object, "dir")) return paths_.join({{*folder, base}});
  return parsed ? paths_.join({{paths_.dirname(*parsed), base}}) : base;
}

}  // namespace evpack
