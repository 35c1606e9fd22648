#include "compiler/analysis/named_texts.h"

#include "compiler/analysis/blanks.h"

namespace evpack {
namespace {

using Kind = Syntax::Kind;

constexpr size_t kMostArguments = 4;

class Collector {
 public:
  Collector(const Syntax& syntax, Evaluator& evaluator) : syntax_(syntax), evaluator_(evaluator) {}

  std::set<NamedText> collect() {
    for (const Syntax::Node& node : syntax_.nodes) {
      if (node.kind == Kind::kProperty) visit_property(node);
      if (node.kind == Kind::kCall) visit_call(node);
    }
    return std::move(texts_);
  }

 private:
  void visit_property(const Syntax::Node& property) {
    const std::string_view name = syntax_.text_of(property);
    const Values values = evaluator_.evaluate(syntax_.operands_of(property).front());
    add(name == "exports" ? "default" : name, values);
    for (const Value& value : values) {
      if (syntax_[value.node].kind == Kind::kFunction) add_alias(syntax_.functions[syntax_[value.node].data], name);
    }
  }

  // As in module.exports = read: what is given to the one is given to the other.
  void add_alias(const Syntax::Function& function, std::string_view alias) {
    const std::string_view name = syntax_.strings[function.name];
    if (arguments_name(name) == arguments_name(alias)) return;
    texts_.emplace(blank_name(arguments_name(name)), blank_for(arguments_name(alias)));
    for (size_t i = 0; i < std::min(function.parameters.size(), kMostArguments); i++) {
      texts_.emplace(blank_name(parameter_name(name, i)), blank_for(parameter_name(alias, i)));
    }
  }

  void visit_call(const Syntax::Node& call) {
    const auto operands = syntax_.operands_of(call);
    const auto arguments = operands.subspan(1) | std::views::take(kMostArguments);
    if (arguments.empty()) return;
    for (const Value& callee : evaluator_.evaluate(operands.front())) {
      const bool is_method = callee.kind == Value::Kind::kLiteral && syntax_[operands.front()].kind == Kind::kMember;
      if (!callee.is_name() && !is_method) continue;
      const std::string_view function = is_method ? evaluator_.name_of(operands.front()) : callee.base;
      if (evaluator_.build_path(function, call)) continue;
      add(arguments_name(function), evaluator_.joined_arguments(call));
      for (size_t i = 0; i < arguments.size(); i++) add(parameter_name(function, i), evaluator_.evaluate(arguments[i]));
      // As in settings.set("logo", "logo.png").
      if (function == "set" && arguments.size() == 2 && syntax_[arguments[0]].kind == Kind::kString) {
        add(syntax_.text_of(syntax_[arguments[0]]), evaluator_.evaluate(arguments[1]));
      }
    }
  }

  // A list or a table stands for its items.
  void add(std::string_view name, const Values& values, bool opens_containers = true) {
    for (const Value& value : values) {
      const Kind kind = syntax_[value.node].kind;
      if (value.is_text() && (value.is_plain() || value.root == Root::kName)) {
        const std::string_view text = evaluator_.paths().text_of(value);
        if (!text.contains('\n') && !text.contains('\0')) texts_.emplace(blank_name(name), std::string(text));
      } else if (opens_containers && (kind == Kind::kArray || kind == Kind::kObject)) {
        add(name, evaluator_.elements_of(value), false);
      }
    }
  }

  const Syntax& syntax_;
  Evaluator& evaluator_;
  std::set<NamedText> texts_;
};

}  // namespace

std::set<NamedText> find_named_texts(const Syntax& syntax, Evaluator& evaluator) {
  return Collector(syntax, evaluator).collect();
}

}  // namespace evpack
