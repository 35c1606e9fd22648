#include "compiler/analysis/arguments.h"

#include <absl/strings/str_split.h>

#include "compiler/analysis/blanks.h"
#include "compiler/analysis/known_names.h"
#include "compiler/analysis/words.h"
#include "compiler/resolve/paths.h"

namespace evpack {

using Kind = Syntax::Kind;

// A word without an extension is as likely a verb, as in "git log".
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

void ArgumentFinder::find(Use use, std::string_view function, const Syntax::Node& call) {
  const auto arguments = syntax_.operands_of(call).subspan(1);
  if (use == Use::kEscape || use == Use::kRun) join_settings(call, runs_command(function));
  const bool has_own_folder =
      use == Use::kRun && std::ranges::any_of(syntax_.operands_of(syntax_[arguments.back()]),
                                              [&](NodeId option) { return is_explained(syntax_[option]); });
  for (size_t index = 0; index < arguments.size(); index++) {
    const Use its_use = use_of_argument(use, function, index);
    Values values = evaluator_.evaluate(arguments[index]);
    if (is_own_ && use == Use::kEscape) values = evaluator_.with_items(values);
    for (const Value& value : values) {
      facts_.hands_out_require |= value.kind == Value::Kind::kRequire && use != Use::kPass;
      if (its_use == Use::kRun && value.is_constant() && !has_own_folder) log_.add({.use = use}, value, call);
      if (index > 0 && !runs_command(function)) join_to_options(value, call, arguments.front());
      if (use == Use::kEscape) join_to_arguments(value, call, arguments);
      log_.use_paths(its_use, call, value);
      if (!is_own_) continue;
      note_launch_path(use, value);
      if (use == Use::kRead || use == Use::kEscape) note_loose_path(use, call, value);
      if (its_use == Use::kEscape && value.is_anchored())
        log_.use_paths(Use::kPass, call, value, blank_name(parameter_name(function, index)));
    }
  }
}

void ArgumentFinder::explain_options(NodeId object) {
  if (syntax_[object].kind != Kind::kObject) return;
  for (const NodeId option : syntax_.operands_of(syntax_[object])) explained_options_.insert(&syntax_[option]);
}

void ArgumentFinder::note_launch_path(Use use, const Value& path) {
  const bool is_opened = use == Use::kRead || use == Use::kProbe || use == Use::kWrite;
  const bool is_relative = is_opened && path.is_plain() && !first_blank(path.text);
  if (path.root != Root::kElsewhere && !is_relative && use != Use::kWrite) return;
  for (const std::string_view name : absl::StrSplit(path.text, '/')) facts_.launch_names.emplace(name);
}

// A path that has no known start may still lead into the app's folder.
void ArgumentFinder::note_loose_path(Use use, const Syntax::Node& call, Value path) {
  if (const auto start = first_blank(path.text); start && path.is_plain() && start->before.empty()) {
    if (start->after.starts_with('/'))
      log_.add({.use = use}, {.root = Root::kName, .base = start->name, .text = start->after}, call);
  }
  if (first_blank(path.text)) path.text = evaluator_.paths().keep(without_blanks(path.text));
  if (!path.is_plain()) return;
  if (path.text.starts_with("*/") && !path.text.starts_with("*/*") && !path.text.starts_with("*/..")) {
    log_.add({.use = use}, {.root = Root::kName, .base = kSomeFolder, .text = path.text.substr(1)}, call);
  } else if (use == Use::kRead && path.is_constant() && !path.text.starts_with('/')) {
    log_.use_paths(use, call, evaluator_.paths().join({{Value::named(kWorkingFolder), path}}));
  }
}

// As in register("./hooks.js", import.meta.url), read(__dirname, "a.txt") and requireAll(module, "./routes").
void ArgumentFinder::join_to_arguments(const Value& place, const Syntax::Node& call,
                                       std::span<const NodeId> arguments) {
  if (place.root != Root::kFolder || place.kind == Value::Kind::kRequire) return;
  const auto names = arguments | std::views::transform([&](NodeId id) { return syntax_[id]; }) |
                     std::views::filter([](const Syntax::Node& node) { return node.kind == Kind::kString; }) |
                     std::views::transform([&](const Syntax::Node& node) { return Value::of(syntax_.text_of(node)); }) |
                     std::ranges::to<std::vector>();
  const bool is_module = place.kind == Value::Kind::kModule;
  const Value folder = {.root = Root::kFolder, .text = is_module ? "" : place.text};
  if (is_module && names.empty()) log_.use_paths(Use::kPass, call, folder);
  for (const Value& name : names) {
    if (!could_name_file(name.text) || (is_own_ && speaks_of_secrets(name.text) && !name.text.starts_with("./")))
      continue;
    log_.use_paths(Use::kPass, call, evaluator_.paths().join({{folder, name}}));
    for (const Use use : {Use::kRequireResolve, Use::kImportResolve}) {
      log_.add({.use = use, .certainty = Certainty::kGuessed}, name, call);
    }
  }
}

// As in sendFile("index.html", { root: __dirname }).
void ArgumentFinder::join_to_options(const Value& options, const Syntax::Node& call, NodeId name) {
  if (syntax_[options.node].kind != Kind::kObject) return;
  for (const NodeId property : syntax_.operands_of(syntax_[options.node])) {
    const std::string_view option = syntax_.text_of(syntax_[property]);
    if (!is_base_option(option)) continue;
    const Values folders = evaluator_.evaluate(property);
    if (!folders.has_anchored() || explained_options_.contains(&syntax_[property])) continue;
    log_.use_paths(Use::kEscape, call, evaluator_.paths().join({{folders, evaluator_.evaluate(name)}}));
    explained_options_.insert(&syntax_[property]);
  }
}

// As in load({ patterns: ["jobs/*.js"], cwd: __dirname }): the strings of a call start at the folder that it gives.
void ArgumentFinder::join_settings(const Syntax::Node& call, bool is_command) {
  std::vector<NodeId> options;
  std::vector<NodeId> texts;
  std::vector<NodeId> pending(std::from_range, syntax_.operands_of(call).subspan(1));
  // The options may be in a variable, which several calls share.
  if (const NodeId last = pending.back(); is_own_ && syntax_[last].kind == Kind::kVariable) {
    for (const Value& value : evaluator_.evaluate(last)) {
      if (syntax_[value.node].kind == Kind::kObject) pending.push_back(value.node);
    }
  }
  while (!pending.empty()) {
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
    for (const NodeId text : texts) {
      if (is_command ? join_command(call, option, text) : join_setting(call, option, text))
        explained_options_.insert(&syntax_[option]);
    }
  }
}

// True if the text is a glob or a script, and so is what the call is about.
bool ArgumentFinder::join_setting(const Syntax::Node& call, NodeId option, NodeId text) {
  bool explains = false;
  for (const Value& value : evaluator_.with_items(evaluator_.evaluate(text))) {
    const bool is_spelled = value.is_constant() || syntax_[text].kind == Kind::kString;
    if (!is_spelled || value.text.starts_with('/') || (is_own_ && speaks_of_secrets(value.text))) continue;
    join(call, option, value.text);
    explains |= value.text.contains('*') || is_one_of(extension_of(value.text), {".js", ".cjs", ".mjs"});
  }
  return explains;
}

// True if the text names a file, or is a whole command that names none.
bool ArgumentFinder::join_command(const Syntax::Node& call, NodeId option, NodeId text) {
  bool explains = false;
  for (const Value& value : evaluator_.with_items(evaluator_.evaluate(text))) {
    if (!value.is_text() || value.is_anchored()) continue;
    const std::vector<std::string_view> files = files_in_command(value.text);
    for (const std::string_view file : files) join(call, option, file);
    explains |= !files.empty() || (value.is_constant() && value.text.contains(' '));
  }
  return explains;
}

void ArgumentFinder::join(const Syntax::Node& call, NodeId option, std::string_view name) {
  log_.use_paths(Use::kPass, call, evaluator_.paths().join({{evaluator_.evaluate(option), Value::of(name)}}));
}

}  // namespace evpack
