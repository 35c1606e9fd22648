#include "compiler/analysis/evaluator.h"

#include "compiler/analysis/words.h"
#include "compiler/resolve/paths.h"

namespace evpack {
namespace {

using Kind = Syntax::Kind;

constexpr int kDeepest = 1000;
// A larger table is data, and searching it at each use would take quadratic time.
constexpr size_t kLargestObject = 256;
constexpr size_t kMostPathParts = 16;

constexpr Value kMainModule = {.kind = Value::Kind::kModule, .root = Root::kEntry};

Value with_kind(Value value, Value::Kind kind) {
  value.kind = kind;
  return value;
}

bool is_separator(const Values& values) {
  return values.size() == 1 && values.begin()->is_plain() && values.begin()->text == "/";
}

}  // namespace

Evaluator::Evaluator(const Syntax& syntax, std::string_view file_name)
    : syntax_(syntax),
      own_file_{.root = Root::kFolder, .text = paths_.keep(absl::StrCat("/", file_name))},
      is_assigned_property_(syntax.strings.size()),
      known_(syntax.nodes.size()) {
  for (const Syntax::StringId name : syntax.assigned_properties) is_assigned_property_[name] = true;
}

Values Evaluator::evaluate(NodeId id) {
  const Kind kind = syntax_[id].kind;
  if (kind == Kind::kFunction || kind == Kind::kImportMeta || kind == Kind::kArray || kind == Kind::kObject) {
    return Value{.kind = Value::Kind::kLiteral, .node = id};
  }
  if (known_[id] != nullptr) return *known_[id];
  if (depth_ == kDeepest) return Value::unknown();
  depth_++;
  Values values = compute(id);
  depth_--;
  if (kind == Kind::kCall || kind == Kind::kConcat || kind == Kind::kElement)
    known_[id] = &storage_.emplace_back(values);
  return values;
}

// Remembered as it grows, so that a definition which refers to itself sees the earlier ones.
Values Evaluator::evaluate_all(std::span<const NodeId> ids, NodeId remembered_as) {
  if (known_[remembered_as] != nullptr) return *known_[remembered_as];
  Values& values = *(known_[remembered_as] = &storage_.emplace_back());
  for (const NodeId id : ids) values.add(evaluate(id));
  if (!values.has_overflowed()) return values;
  // A helper that all of a program's strings pass through would mix each with every other.
  for (const Value& value : std::exchange(values, Value::unknown())) {
    if (value.is_anchored()) dropped_paths_.push_back(value);
    if (!value.is_text() && value.kind != Value::Kind::kLiteral) values.add(value);
  }
  return values;
}

Values Evaluator::compute(NodeId id) {
  const Syntax::Node& node = syntax_[id];
  const auto operands = syntax_.operands_of(node);
  switch (node.kind) {
    case Kind::kNothing:
      return {};
    case Kind::kString:
      return Value::of(syntax_.text_of(node));
    case Kind::kGlobal:
      return global(syntax_.text_of(node));
    case Kind::kVariable: {
      const auto& definitions = syntax_.variables[node.data].definitions;
      return definitions.empty() ? Value::unknown() : evaluate_all(definitions, id);
    }
    case Kind::kChoice:
    case Kind::kProperty:
      return evaluate_all(operands, id);
    case Kind::kMember:
      return member(node);
    case Kind::kElement:
      if (node.data == 1 && name_of(operands.front()) == "argv") return Value{.root = Root::kEntry};
      return elements_of(evaluate(operands.front()));
    case Kind::kCall:
      return call(node);
    case Kind::kConcat: {
      Values result = Value::of("");
      for (const NodeId part : operands) result = paths_.concat(result, evaluate(part));
      return result;
    }

    default:
      return Value::unknown();
  }
}

Values Evaluator::global(std::string_view name) const {
  if (name == "__filename") return own_file_;
  if (name == "__dirname") return Value{.root = Root::kFolder};
  if (name == "require" || name == "__non_webpack_require__") return with_kind(own_file_, Value::Kind::kRequire);
  if (name == "module") return with_kind(own_file_, Value::Kind::kModule);
  return Value::named(name);
}

std::string_view Evaluator::name_of(NodeId id) const {
  const Syntax::Node& node = syntax_[id];
  if (node.kind == Kind::kVariable) return syntax_.strings[syntax_.variables[node.data].name];
  return node.kind == Kind::kGlobal || node.kind == Kind::kMember ? syntax_.text_of(node) : "";
}

Values Evaluator::member(const Syntax::Node& node) {
  const std::string_view name = syntax_.text_of(node);
  const NodeId object = syntax_.operands_of(node).front();
  if (name_of(object) == "process") {
    if (name == "platform") return Value::of("linux");
    if (name == "arch") return Value::of("x64");
    if (name == "mainModule") return kMainModule;
    if (name == "execPath") return Value{.root = Root::kElsewhere};
  }
  if (name == "sep") return Value::of("/");
  Values result;
  for (const Value& value : evaluate(object)) result.add(member_of(value, node));
  if (result.empty() || is_assigned_property_[node.data]) result.add(Value::named(name));
  return result;
}

Values Evaluator::member_of(const Value& object, const Syntax::Node& node) {
  const std::string_view name = syntax_.text_of(node);
  if (object.is_anchored()) {
    if (is_one_of(name, {"href", "pathname"})) return object;
    if (name == "dir") return paths_.dirname(object);
  } else if (object.kind == Value::Kind::kRequire) {
    if (name == "resolve") return with_kind(object, Value::Kind::kRequireResolve);
    if (name == "main") return kMainModule;
  } else if (object.kind == Value::Kind::kModule) {
    if (name == "require") return with_kind(object, Value::Kind::kRequire);
    if (name == "parent") return Value{.kind = Value::Kind::kModule};
    const Value file = with_kind(object, Value::Kind::kText);
    if (file.is_anchored() && name == "filename") return file;
    if (file.is_anchored() && name == "path") return paths_.dirname(file);
  } else if (object.kind == Value::Kind::kLiteral && syntax_[object.node].kind == Kind::kImportMeta) {
    if (name == "url" || name == "filename") return own_file_;
    if (name == "dirname") return global("__dirname");
    if (name == "resolve") return with_kind(own_file_, Value::Kind::kImportResolve);
  } else if (object.kind == Value::Kind::kLiteral && syntax_[object.node].kind == Kind::kObject) {
    for (const NodeId property : syntax_.operands_of(syntax_[object.node]) | std::views::take(kLargestObject)) {
      if (syntax_[property].data == node.data) return evaluate(property);
    }
  }
  return Value::named(name);
}

Values Evaluator::elements_of(const Values& containers) {
  Values result;
  for (const Value& container : containers) {
    const Syntax::Node& node = syntax_[container.node];
    if (node.kind != Kind::kArray && node.kind != Kind::kObject) {
      result.add(Value::unknown());
      // Object.entries() is taken for Object.values(), so a value stands for its pair.
      if (container.is_constant()) result.add(container);
      continue;
    }
    // An empty one is filled in some way that was not seen.
    if (node.operand_count == 0 || node.operand_count > kLargestObject) result.add(Value::unknown());
    result.add(evaluate_all(syntax_.operands_of(node) | std::views::take(kLargestObject), container.node));
  }
  return result;
}

// The elements of a list, as the parts of one path.
Values Evaluator::joined_elements(NodeId list) {
  Values result;
  for (const Value& container : evaluate(list)) {
    const Syntax::Node& node = syntax_[container.node];
    if (node.kind != Kind::kArray || node.operand_count == 0 || node.operand_count > kMostPathParts) {
      result.add(Value::unknown());
      continue;
    }
    absl::InlinedVector<Values, 4> parts;
    for (const NodeId element : syntax_.operands_of(node)) parts.push_back(evaluate(element));
    result.add(paths_.join(parts));
  }
  return result;
}

Values Evaluator::call(const Syntax::Node& node) {
  const auto operands = syntax_.operands_of(node);
  const Syntax::Node& callee = syntax_[operands.front()];
  if (callee.kind == Kind::kMember) {
    auto result = call_method(syntax_.text_of(callee), syntax_.operands_of(callee).front(), operands.subspan(1));
    if (result) return *result;
  }
  Values result;
  for (const Value& function : evaluate(operands.front())) {
    if (function.is_name()) {
      result.add(call_named(function.base, node));
    } else if (syntax_[function.node].kind == Kind::kFunction) {
      result.add(evaluate_all(syntax_.functions[syntax_[function.node].data].results, function.node));
    } else if (function.kind == Value::Kind::kRequire) {
      result.add(Value::named("default"));
    } else if (operands.size() > 1 &&
               (function.kind == Value::Kind::kRequireResolve || function.kind == Value::Kind::kImportResolve)) {
      const Root root = function.kind == Value::Kind::kRequireResolve ? Root::kRequired : Root::kImported;
      for (const Value& specifier : evaluate(operands[1])) {
        result.add(specifier.is_constant() ? Value{.root = root, .base = specifier.text} : specifier);
      }
    } else {
      result.add(Value::unknown());
    }
  }
  return result.empty() ? Value::unknown() : result;
}

std::optional<Values> Evaluator::call_method(std::string_view name, NodeId receiver,
                                             std::span<const NodeId> arguments) {
  if (is_one_of(name, {"filter", "sort", "reverse", "bind", "toString", "trim"})) return evaluate(receiver);
  if (is_one_of(name, {"find", "at", "pop", "shift"})) return elements_of(evaluate(receiver));
  if (name_of(receiver) == "Object" && is_one_of(name, {"values", "entries", "freeze"}) && !arguments.empty()) {
    return evaluate(arguments.front());
  }
  if (name_of(receiver) == "os" && is_one_of(name, {"platform", "arch"})) {
    return Value::of(name == "arch" ? "x64" : "linux");
  }
  if (name == "join" && arguments.size() == 1 && is_separator(evaluate(arguments.front()))) {
    // Either a list of parts, or a path that was split.
    const Values whole = evaluate(receiver);
    return whole.has_anchored() ? whole : joined_elements(receiver);
  }
  if (name == "concat") {
    // Compilers turn template strings into "".concat(a, b).
    Values result = evaluate(receiver);
    if (!std::ranges::all_of(result, &Value::is_text)) return Value::unknown();
    for (const NodeId argument : arguments) result = paths_.concat(result, evaluate(argument));
    return result;
  }
  if (is_one_of(name, {"replace", "replaceAll", "slice", "substring", "substr"}) ||
      (name == "split" && arguments.size() == 1 && is_separator(evaluate(arguments.front())))) {
    // On a path these nearly always drop "file://", turn slashes or change the extension.
    const Values paths = evaluate(receiver);
    Values result;
    for (const Value& path : paths) result.add(path.is_anchored() ? path : Value::unknown());
    const bool changes_extension = name == "replace" && arguments.size() == 2 &&
                                   syntax_[arguments[1]].kind == Kind::kString &&
                                   syntax_.text_of(syntax_[arguments[1]]).contains('.');
    if (changes_extension) result.add(paths_.siblings(paths));
    return result;
  }
  return std::nullopt;
}

Values Evaluator::call_named(std::string_view name, const Syntax::Node& node) {
  if (is_one_of(name, {"cwd", "homedir", "tmpdir"})) return Value{.root = Root::kElsewhere};
  if (auto path = build_path(name, node)) return *path;
  const auto arguments = syntax_.operands_of(node).subspan(1);
  if (name == "eval" && arguments.size() == 1 && syntax_[arguments.front()].kind == Kind::kString) {
    // eval("require") hides a name from bundlers.
    return global(syntax_.text_of(syntax_[arguments.front()]));
  }
  if (name == "Function" && !arguments.empty() && syntax_[arguments.back()].kind == Kind::kString &&
      syntax_.text_of(syntax_[arguments.back()]).contains("import(")) {
    return with_kind(own_file_, Value::Kind::kImport);
  }
  // A function without arguments is as good as a property.
  return arguments.empty() ? Value::named(name) : Value::unknown();
}

std::optional<Values> Evaluator::build_path(std::string_view name, const Syntax::Node& call) {
  const bool keeps_path = is_one_of(name, {"normalize", "fileURLToPath", "realpathSync", "realpath", "String", "parse",
                                           "stringify", "decodeURI", "decodeURIComponent", "toNamespacedPath"});
  if (!keeps_path && !is_one_of(name, {"join", "resolve", "dirname", "pathToFileURL", "URL", "createRequire"})) {
    return std::nullopt;
  }
  const auto operands = syntax_.operands_of(call);
  const Syntax::Node& callee = syntax_[operands.front()];
  if (operands.size() < 2) return std::nullopt;
  if (callee.kind == Kind::kMember && name_of(syntax_.operands_of(callee).front()) == "Promise") return std::nullopt;

  absl::InlinedVector<Values, 4> arguments;
  for (const NodeId argument : operands.subspan(1)) {
    const Syntax::Node& node = syntax_[argument];
    arguments.push_back(node.kind == Kind::kSpread ? joined_elements(syntax_.operands_of(node).front())
                                                   : evaluate(argument));
  }
  const Values& first = arguments.front();
  if (name == "resolve") return paths_.resolve(arguments);
  if (name == "pathToFileURL") return paths_.resolve({&first, 1});
  if (name == "dirname") return paths_.dirname(first);
  if (name == "URL") return arguments.size() > 1 ? paths_.url(first, arguments[1]) : first;
  if (name == "join" && arguments.size() > 1) return paths_.join(arguments);

  Values result;
  for (const Value& value : first) {
    if (name == "createRequire") {
      result.add(with_kind(value.is_anchored() ? value : Value(), Value::Kind::kRequire));
    } else {
      result.add(value.is_anchored() || value.root == Root::kElsewhere ? value : Value::unknown());
    }
  }
  return result;
}

}  // namespace evpack
